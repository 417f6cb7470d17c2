"""``pbformer export``: a model as one ONNX file, or as a folder to share."""

from pathlib import Path
from typing import Annotated

import typer

from .. import model_files
from ..errors import UserError, needs_torch


def command(
    model: Annotated[str, typer.Argument(help="A shipped name, a run's folder or a .pth file.")],
    out: Annotated[
        Path, typer.Option(help="FILE.onnx, or a folder for model.onnx, model.pth and config.yaml.")
    ],
    config_file: Annotated[
        Path | None, typer.Option(help="Use this config in place of the one in the weights.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
) -> None:
    """Export a model, so that it runs without torch."""
    head = model_files.head_beside(model_files.find(model))
    single = out.suffix.lower() == ".onnx"
    files = [out] if single else [out / name for name in ("model.onnx", "model.pth", "config.yaml")]
    if single and head:
        raise UserError(f"{model}: has learned to read, which one file can't hold; name a folder")
    if not single and not head and (out / model_files.HEAD).exists():
        raise UserError(
            f"{out / model_files.HEAD}: is another model's; move it, or choose another --out"
        )
    files += [out / model_files.HEAD] * bool(head)
    for file in files:
        if file.exists() and not overwrite:
            raise UserError(f"{file}: exists; choose another --out, or add --overwrite")
    with needs_torch("pbformer export"):
        from ..engine.configs import load_config
        from ..engine.export import export_folder, export_onnx
        from ..engine.models import stored_config

        cfg = load_config(config_file) if config_file else stored_config(model)
        cfg.MODEL.WEIGHTS = model
        if single:
            export_onnx(cfg, out)
        else:
            export_folder(cfg, out, head)
    typer.echo(f"Wrote {', '.join(map(str, files))}", err=True)

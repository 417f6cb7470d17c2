"""``pbformer attention``: where CPA looks at each scale."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import UserError, needs_torch


def command(
    photo: Annotated[Path, Argument()],
    model: Annotated[str, Option(help="The folder or .pth file of a model with CPA.")],
    out: Annotated[Path, Option(help="The picture to write, .png or .jpg.")],
) -> None:
    """Draw CPA's four attention maps over a photo, from the finest level to the coarsest."""
    from PIL import Image

    from ..images import read_photo

    if out.exists():
        raise UserError(f"{out}: exists; choose another --out")
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise UserError(f"{out}: must end in .png or .jpg")
    with needs_torch("pbformer attention"):
        from ..engine.attention import draw_attention
        from ..engine.models import stored_config
    Image.fromarray(draw_attention(stored_config(model), read_photo(photo).rgb)).save(out)

"""Train a group of variants for equal numbers of steps, and print them beside the paper's figures.

python benchmarks/ablations.py shapes --steps 600 [--seeds 3] [--trunk resnet18] [KEY VALUE ...]

A finished run is skipped, and a stopped one goes on. Scores are on the config's DATASETS.VAL.
"""

import argparse
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import torch
from detectron2.modeling import build_model

from projects_pbformer import model_files
from projects_pbformer.engine.checkpoints import read_weights, save_weights
from projects_pbformer.engine.configs import load_config

ROOT = Path(__file__).parents[1]
PAPER, FAST, RESNET = "paper/total_text.yaml", "fast/mobile.yaml", "fast/resnet18.yaml"


@dataclass(frozen=True)
class Variant:
    config: str
    papers_f: float | None = None
    options: str = ""

    def folder(self, args: argparse.Namespace, seed: int) -> Path:
        """Groups share the runs that they have in common."""
        settings = zlib.crc32(" ".join([self.options, args.trunk, *args.options]).encode())
        return args.out / f"{Path(self.config).stem}-{settings:08x}-{args.steps}steps-seed{seed}"


def _papers(**figures: float) -> dict[str, Variant]:
    """Configs of ``configs/ablations/``, and the paper's own model."""
    rows = {name: Variant(f"ablations/{name}.yaml", f) for name, f in figures.items()}
    return rows | {"the paper's model": Variant(PAPER, 87.1)}


def _fast(options: str = "") -> Variant:
    return Variant(FAST, None, options)


def _resnet(papers_f: float | None, options: str = "") -> Variant:
    return Variant(RESNET, papers_f, options)


_ONE_LOSS = "MODEL.PB_LOSS.OVERLAP_WEIGHT 0.0"
_ONE_LEARNER = "MODEL.PB_LOSS.DUPLICATE_WEIGHT 0.0"
_PAPERS_DECODER = "MODEL.PB_HEAD.DECODER DeformableDecoder"
_PAPERS_HEAD = f"{_PAPERS_DECODER} MODEL.PB_HEAD.QUERIES LearnedQueries {_ONE_LEARNER}"
_ANY_FUSION = "MODEL.BACKBONE.NAME build_fused_backbone MODEL.FUSION.NAME"
GROUPS = {
    "table3": _papers(
        band_plain=85.8,
        points_plain=82.8,
        bezier_plain=83.9,
        band_refined=86.0,
        points_refined=83.2,
        bezier_refined=84.2,
        points_cpa=84.6,
        bezier_cpa=85.3,
    ),
    "table4": _papers(
        band_refined=86.0,
        fusion_enlarge=85.2,
        fusion_attention=86.1,
        fusion_asf=85.3,
        fusion_fpn=85.0,
    ),
    "eq5": _papers(loss_eq5=83.5),
    "table7": _papers(samples_6=84.6, samples_12=86.0, samples_30=86.5, samples_36=86.4),
    "table8": _papers(order_3=87.0, order_4=86.7),
    # The same questions, put to the shipped model of the paper's architecture.
    "shapes": {
        "band": _resnet(87.1),
        "points": _resnet(84.6, "MODEL.SHAPE.NAME PolygonPoints"),
        "Bezier": _resnet(85.3, "MODEL.SHAPE.NAME BezierCurves"),
    },
    "fusions": {
        "CPA": _resnet(86.1),
        "none": _resnet(86.0, f"{_ANY_FUSION} NoFusion"),
        "FPN": _resnet(85.0, f"{_ANY_FUSION} FPN"),
    },
    "losses": {
        "Eq. 7": _resnet(87.1, _ONE_LOSS),
        "Eq. 5": _resnet(83.5, f"{_ONE_LOSS} MODEL.SHAPE.NAME UnconstrainedBand"),
    },
    "decoders": {"iterative": _resnet(None), "the paper's": _resnet(None, _PAPERS_DECODER)},
    # And the paper's parts in `mobile`.
    "heads": {
        "the fast recipe": _fast(),
        "the paper's decoder": _fast(_PAPERS_DECODER),
        "the paper's queries and decoder": _fast(_PAPERS_HEAD),
        "CPA on top of FPN": _fast("MODEL.FUSION.NAME FPNWithCPA"),
    },
    "recipe": {
        "the fast recipe": _fast(),
        "AdamW for Muon": _fast("SOLVER.OPTIMIZER AdamW SOLVER.BASE_LR 0.001"),
        "no overlap loss": _fast(_ONE_LOSS),
        "scores trained towards 1": _fast("MODEL.PB_LOSS.SCORE_BY_OVERLAP False"),
        "only matches learn shapes": _fast(_ONE_LEARNER),
        # This weight keeps the loss of a typical word about the same.
        "Eq. 7 in units of the image": _fast(
            "MODEL.PB_LOSS.FIT_UNIT image MODEL.PB_LOSS.FIT_WEIGHT 0.15"
        ),
        "one naming of the sides": _fast("MODEL.PB_LOSS.EITHER_NAMING False"),
        "no synthetic text": _fast("INPUT.CROPS.SYNTHETIC 0.0 INPUT.CROPS.PASTED 0.0"),
    },
}


def branch(config: str, options: list[str], trunk: str, seed: int, file: Path) -> None:
    """Save a variant's fresh weights, with a trained model's trunk in place of its own."""
    torch.manual_seed(seed)
    cfg = load_config(config, options)
    trained = read_weights(model_files.find(trunk, model_files.WEIGHTS))["model"]
    shared = {key: value for key, value in trained.items() if key.startswith("backbone.trunk.")}
    save_weights(file, build_model(cfg).state_dict() | shared, cfg)


def train(variant: Variant, args: argparse.Namespace, seed: int) -> float:
    """The F of a variant's last weights, at their best threshold."""
    folder = variant.folder(args, seed)
    if not (folder / "model_final.pth").exists():
        run = {"SOLVER.MAX_ITER": args.steps, "SOLVER.STEPS": (int(0.8 * args.steps),)}
        run |= {"TEST.EVAL_PERIOD": 0, "DATASETS.TEST": (), "SEED": seed, "OUTPUT_DIR": folder}
        options = [str(part) for pair in run.items() for part in pair]
        options += [*variant.options.split(), *args.options]
        if args.trunk:
            branch(variant.config, options, args.trunk, seed, start := folder.with_suffix(".pth"))
            options += ["MODEL.WEIGHTS", str(start)]
        command = [sys.executable, str(ROOT / "train_net.py"), "--config-file", variant.config]
        subprocess.run([*command, "--resume", *options], stdout=sys.stderr, check=True)
    return read_weights(folder / "model_best.pth")["f_measure"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("options", nargs="*", help="KEY VALUE pairs for every run")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--seeds", type=int, default=1, help="of the group's first variant")
    parser.add_argument("--out", type=Path, default=Path("output/ablations"))
    parser.add_argument("--trunk", default="", help="a model whose trunk every run starts with")
    args = parser.parse_intermixed_args()

    rows = [f"| Variant | F after {args.steps:,} steps | The paper's F |", "|---|---|---:|"]
    for index, (name, variant) in enumerate(GROUPS[args.group].items()):
        seeds = range(1 if index else args.seeds)
        scores = [f"{100 * train(variant, args, seed):.1f}" for seed in seeds]
        rows.append(f"| {name} | {', '.join(scores)} | {variant.papers_f or ''} |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()

"""Train a group of variants for equal numbers of steps, and print them beside the paper's figures.

python benchmarks/ablations.py shapes --steps 600 [--seeds 3] [KEY VALUE ...]

A finished run is skipped, and a stopped one goes on. Scores are on the config's DATASETS.VAL.
"""

import argparse
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

from projects_pbformer.engine.checkpoints import read_weights

ROOT = Path(__file__).parents[1]
PAPER, FAST = "paper/total_text.yaml", "fast/mobile.yaml"


@dataclass(frozen=True)
class Variant:
    config: str
    papers_f: float | None = None
    options: str = ""

    def folder(self, out: Path, steps: int, seed: int, extra: list[str]) -> Path:
        """Groups share the runs that they have in common."""
        settings = zlib.crc32(" ".join([self.options, *extra]).encode())
        return out / f"{Path(self.config).stem}-{settings:08x}-{steps}steps-seed{seed}"


def _papers(**figures: float) -> dict[str, Variant]:
    """Configs of ``configs/ablations/``, and the paper's own model."""
    rows = {name: Variant(f"ablations/{name}.yaml", f) for name, f in figures.items()}
    return rows | {"the paper's model": Variant(PAPER, 87.1)}


def _fast(papers_f: float | None, options: str = "") -> Variant:
    return Variant(FAST, papers_f, options)


_ONE_LOSS = "MODEL.PB_LOSS.OVERLAP_WEIGHT 0.0"
_ONE_LEARNER = "MODEL.PB_LOSS.DUPLICATE_WEIGHT 0.0"
_PAPERS_DECODER = "MODEL.PB_HEAD.DECODER DeformableDecoder"
_PAPERS_HEAD = f"{_PAPERS_DECODER} MODEL.PB_HEAD.QUERIES LearnedQueries {_ONE_LEARNER}"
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
    # The same questions, put to the fast recipe.
    "shapes": {
        "band": _fast(87.1),
        "points": _fast(84.6, "MODEL.SHAPE.NAME PolygonPoints"),
        "Bezier": _fast(85.3, "MODEL.SHAPE.NAME BezierCurves"),
    },
    "fusions": {
        "CPA": _fast(87.1, "MODEL.FUSION.NAME CPA MODEL.FUSION.ENLARGE 128"),
        "none": _fast(86.0, "MODEL.FUSION.NAME NoFusion"),
        "FPN": _fast(85.0),
    },
    "losses": {
        "Eq. 7": _fast(87.1, _ONE_LOSS),
        "Eq. 5": _fast(83.5, f"{_ONE_LOSS} MODEL.SHAPE.NAME UnconstrainedBand"),
    },
    "recipe": {
        "the fast recipe": _fast(None),
        "the paper's queries and decoder": _fast(None, _PAPERS_HEAD),
        "the paper's decoder": _fast(None, _PAPERS_DECODER),
        "AdamW for Muon": _fast(None, "SOLVER.OPTIMIZER AdamW SOLVER.BASE_LR 0.001"),
        "no overlap loss": _fast(None, _ONE_LOSS),
        "scores trained towards 1": _fast(None, "MODEL.PB_LOSS.SCORE_BY_OVERLAP False"),
        "only matches learn shapes": _fast(None, _ONE_LEARNER),
        # This weight keeps the loss of a typical word about the same.
        "Eq. 7 in units of the image": _fast(
            None, "MODEL.PB_LOSS.FIT_UNIT image MODEL.PB_LOSS.FIT_WEIGHT 0.15"
        ),
        "one naming of the sides": _fast(None, "MODEL.PB_LOSS.EITHER_NAMING False"),
        "no synthetic text": _fast(None, "INPUT.CROPS.SYNTHETIC 0.0 INPUT.CROPS.PASTED 0.0"),
    },
}


def train(variant: Variant, folder: Path, steps: int, seed: int, extra: list[str]) -> float:
    """The F of a variant's last weights, at their best threshold."""
    if not (folder / "model_final.pth").exists():
        budget = {"MAX_ITER": steps, "STEPS": (int(0.8 * steps),)}
        options = [part for key, value in budget.items() for part in (f"SOLVER.{key}", value)]
        options += ["TEST.EVAL_PERIOD", 0, "DATASETS.TEST", (), "SEED", seed, "OUTPUT_DIR", folder]
        command = [
            sys.executable,
            ROOT / "train_net.py",
            "--config-file",
            variant.config,
            "--resume",
        ]
        command += [*variant.options.split(), *options, *extra]
        subprocess.run([str(part) for part in command], stdout=sys.stderr, check=True)
    return read_weights(folder / "model_best.pth")["f_measure"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("options", nargs="*", help="KEY VALUE pairs for every run")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--seeds", type=int, default=1, help="of the group's first variant")
    parser.add_argument("--out", type=Path, default=Path("output/ablations"))
    args = parser.parse_intermixed_args()

    rows = [f"| Variant | F after {args.steps:,} steps | The paper's F |", "|---|---|---:|"]
    for index, (name, variant) in enumerate(GROUPS[args.group].items()):
        scores = []
        for seed in range(1 if index else args.seeds):
            run = args.steps, seed, args.options
            scores.append(f"{100 * train(variant, variant.folder(args.out, *run), *run):.1f}")
        rows.append(f"| {name} | {', '.join(scores)} | {variant.papers_f or ''} |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()

"""How well ``finetune`` learns to read a script that no shipped head has, from 100 pictures.

    python benchmarks/lettering.py datasets/scripts/text/ka.txt --fonts FONT... --minutes 5

The pictures that it is scored on have other words than those that it learns from.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PBFORMER = Path(sys.executable).with_name("pbformer")


def run(*arguments: object) -> str:
    return subprocess.check_output([PBFORMER, *map(str, arguments)], text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="see tools/collect_script_text.py")
    parser.add_argument("--fonts", nargs="+", required=True)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--keep", type=Path, help="a new folder for the pictures and the model")
    args = parser.parse_args()

    words = sorted(
        {x for x in args.text.read_text("utf-8").split() if x.isalpha() and min(x) > "z"}
    )
    random.Random(0).shuffle(words)
    fonts = [part for font in args.fonts for part in ("--fonts", font)]
    with TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for seed, (name, count) in enumerate({"train": 100, "test": 50}.items()):
            (folder / f"{name}.txt").write_text("\n".join(words[seed::2]), "utf-8")
            own = "--words", folder / f"{name}.txt", "--seed", seed, "--count", count
            run("synth", "--out", folder / name, *own, *fonts)
        print(
            run("finetune", folder / "train", "--minutes", args.minutes, "--out", folder / "model")
        )
        print("| Model | F | End to end | Read right, of those found |\n|---|---:|---:|---:|")
        for name, model in {"Shipped": "mobile", "Fine-tuned": folder / "model"}.items():
            found = folder / f"{name}.jsonl"
            found.write_text(run("detect", folder / "test", "--read", "--model", model))
            alone, read = (
                json.loads(run("score", folder / "test", found, "--json", *options))
                for options in ([], ["--read"])
            )
            right = read["matched"] / alone["matched"]
            print(f"| {name} | {alone['f_measure']:.3f} | {read['f_measure']:.3f} | {right:.3f} |")


if __name__ == "__main__":
    main()

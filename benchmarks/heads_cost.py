"""What the router and the heads cost on pages that need none: F on characters, and CPU time.

The pages are those of `scripts.py`. Each is read with and without heads, in turn.

    python benchmarks/heads_cost.py datasets/scripts/held_out_fonts
"""

import argparse
import time
from pathlib import Path

from common import character_f
from scripts import WITHOUT_HEADS, rendered

from projects_pbformer import TextDetector
from projects_pbformer.synth import find_fonts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="see tools/collect_script_fonts.py")
    parser.add_argument("--pages", type=int, default=8)
    args = parser.parse_args()

    detector, fonts = TextDetector(read=True), find_fonts([args.fonts])
    assert detector.pipeline.recogniser
    network = detector.pipeline.recogniser.network
    print("| | F without heads | F with them | Time with them |\n|---|---:|---:|---:|")
    for language, locale in WITHOUT_HEADS.items():
        pairs: list[list[tuple[str, str]]] = [[], []]
        seconds = [0.0, 0.0]
        for index, (page, text) in enumerate(rendered(locale, fonts, args.pages)):
            for heads in (True, False) if index % 2 else (False, True):
                network.takes_heads, start = heads, time.process_time()
                pairs[heads].append((text, detector(page).text))
                seconds[heads] += time.process_time() - start
        without, with_them = (f"{character_f(each):.3f}" for each in pairs)
        print(f"| {language} | {without} | {with_them} | {seconds[1] / seconds[0] - 1:+.0%} |")


if __name__ == "__main__":
    main()

"""Gather the text that the script heads learn from: a file for each language, a phrase a line.

Half is LibreOffice's messages (MPL-2.0), from Debian's packages. The other half is words drawn by
their frequency in wordfreq's lists (CC BY-SA 4.0), for the languages that it has.

    pip install wordfreq
    python tools/collect_script_text.py datasets
"""

import gettext
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import wordfreq

from projects_pbformer.synth.text.languages import LANGUAGES

PACKAGES = {"en": "en-gb", "zh": "zh-cn", "pa": "pa-in", "ur": None}
MARKUP = re.compile(r"[~_]|\(~?\w\)|[%$]\(?[A-Za-z0-9]+\)?\$?|<[^>]*>|[\u200b\u200e\u200f\ufeff]")
PHRASES, WORDS, VOCABULARY = 20_000, 10, 100_000
FLATTENING = 0.75  # a power of each word's frequency, so that rare ones are seen too


def messages(language: str) -> Iterator[str]:
    if not (package := PACKAGES.get(language, language)):
        return
    with TemporaryDirectory() as scratch:
        command = ["apt-get", "download", "-qq", f"libreoffice-l10n-{package}"]
        subprocess.run(command, cwd=scratch, check=True)
        subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), scratch], check=True)
        for path in sorted(Path(scratch).rglob("*.mo")):
            with path.open("rb") as file:
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
            for key, message in catalogue.items():
                if key and (phrase := " ".join(MARKUP.sub("", message).split())):
                    yield phrase


def drawn_words(language: str) -> Iterator[str]:
    if language not in wordfreq.available_languages():
        return
    frequencies = list(wordfreq.get_frequency_dict(language).items())[:VOCABULARY]
    pairs = [(word, share) for word, share in frequencies if not re.search(r"\d", word)]
    words, sums = [w for w, _ in pairs], list(accumulate(share**FLATTENING for _, share in pairs))
    if language == "el":  # the lists are case-folded
        words = [re.sub(r"\N{GREEK SMALL LETTER SIGMA}$", "ς", word) for word in words]
    rng = random.Random(0)
    for _ in range(PHRASES):
        drawn = rng.choices(words, cum_weights=sums, k=WORDS)
        # These lists hold the parts of words.
        spaces = {"zh": [""], "ja": [""], "ko": ["", " "]}.get(language, [" "])
        yield "".join(word + rng.choice(spaces) for word in drawn).strip()


def main(datasets: Path) -> None:
    folder = datasets / "scripts/text"
    folder.mkdir(parents=True)
    for language in sorted({name for names in LANGUAGES.values() for name in names}):
        phrases = [*dict.fromkeys(messages(language)), *drawn_words(language)]
        (folder / f"{language}.txt").write_text("\n".join(phrases), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Link the fonts that the shipped model's rendered text is set in into one folder.

They are the bundled training fonts, and these of Debian's:

    apt-get install fonts-noto-core fonts-noto-cjk fonts-dejavu fonts-liberation fonts-cmu \
        fonts-freefont-ttf fonts-urw-base35 fonts-open-sans fonts-ocr-a fonts-ocr-b fonts-nanum \
        fonts-arphic-ukai
    python tools/collect_fonts.py datasets/fonts
"""

import sys
from pathlib import Path

from projects_pbformer.synth import bundled_fonts, find_fonts

REGULAR_AND_BOLD = """
LiberationMono LiberationSans LiberationSansNarrow LiberationSerif NimbusMonoPS NimbusRoman
NimbusSans NimbusSansNarrow NotoKufiArabic NotoLoopedThai NotoNaskhArabic NotoSans NotoSansArabic
NotoSansBengali NotoSansCJK NotoSansDevanagari NotoSansHebrew NotoSansThai NotoSerif
NotoSerifBengali NotoSerifCJK NotoSerifDevanagari
"""
OTHERS = """
C059-Bold C059-Roman DejaVuSans DejaVuSans-Bold DejaVuSansCondensed DejaVuSansCondensed-Bold
DejaVuSansMono DejaVuSansMono-Bold FreeMonoBold FreeSans FreeSansBold FreeSerif FreeSerifBold
LiberationSans-Italic LiberationSerif-Italic NanumGothic NanumGothicBold NanumGothicCoding
NanumMyeongjo NanumSquareRoundB NotoSansSymbols2-Regular
NimbusRoman-Italic NimbusSans-BoldItalic OCRA OCRB OpenSans-CondBold
OpenSans-ExtraBold OpenSans-Italic OpenSans-Light OpenSans-Regular OpenSans-Semibold P052-Bold
P052-Italic P052-Roman URWBookman-Demi URWBookman-Light URWGothic-Book URWGothic-Demi
Z003-MediumItalic cmunbx cmunrm cmunss cmunssdc cmunti cmuntt ukai
"""


def main(folder: Path) -> None:
    names = [f"{name}-{cut}" for name in REGULAR_AND_BOLD.split() for cut in ("Regular", "Bold")]
    names += OTHERS.split()
    installed = {font.stem: font for font in find_fonts(["/usr/share/fonts"])}
    if missing := [name for name in names if name not in installed]:
        raise SystemExit(f"not installed: {', '.join(missing)}")
    folder.mkdir(parents=True)
    for font in [*bundled_fonts(), *(installed[name] for name in names)]:
        (folder / font.name).symlink_to(font)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

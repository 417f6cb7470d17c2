r"""Link the fonts that the shipped model's rendered text is set in into one folder.

They are the bundled training fonts, and these of Debian's:

    apt-get install fonts-{noto-core,noto-cjk,noto-cjk-extra,dejavu,liberation,cmu,freefont-ttf} \
        fonts-{urw-base35,open-sans,ocr-a,ocr-b,nanum,nanum-extra,unfonts-core,woowa-bm,lato} \
        fonts-{arphic-ukai,arphic-uming,lxgw-wenkai,smiley-sans,klee,seto,kouzan-mouhitsu,mplus} \
        fonts-{reggae,rocknroll,bebas-neue,comfortaa,league-spartan,kaushanscript,leckerli-one} \
        fonts-{lobstertwo,yanone-kaffeesatz,quicksand,dosis,play,jura,gnutypewriter,courier-prime} \
        fonts-{comic-neue,hack,dkg-handwriting,breip,rufscript,ebgaramond,vollkorn,oldstandard} \
        fonts-{blankenburg,sil-scheherazade,hosny-amiri,lohit-deva,lohit-beng-bengali,deva-extra} \
        fonts-{beng-extra,paratype,engadget,f500,staypuft,summersby,isabella,national-park,3270} \
        fonts-inter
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
3270-Regular Amiri-Bold BebasNeue-Bold Blankenburg_UNZ1A BMDOHYEON_ttf BMEULJIROTTF BMHANNAPro
BMJUA_ttf BMKIRANGHAERANG-TTF BMYEONSUNG_ttf Breip Comfortaa-Bold ComicNeue-Bold dkgBd Dosis-Bold
EBGaramond12-Regular Engadget f500 GNUTypewriter Hack-Regular Isabella Jura-Bold kalimati
KaushanScript-Regular KleeOne-SemiBold kouzan-mouhitsu Lato-Black LeagueSpartan-Bold
LeckerliOne-Regular LobsterTwo-BoldItalic Lohit-Bengali Lohit-Devanagari LXGWWenKai-Bold
Mplus1-Black Muktibold NanumBrush NanumGothicExtraBold NationalPark-Outline NotoSansCJK-Black
NotoSansCJK-Light NotoSerifCJK-Black OldStandard-Bold Play-Bold Quicksand-Medium ReggaeOne-Regular
RocknRollOne-Regular Rufscript010 setofont SmileySans-Oblique StayPuft summersby uming UnDinaruBold
UnGraphicBold UnGungseo UnPilgiBold Vollkorn-Black YanoneKaffeesatz-Bold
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

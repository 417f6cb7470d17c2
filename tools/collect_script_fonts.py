r"""Gather the fonts that the script heads learn from, and others that only test them.

All are openly licensed. Google Fonts' families come from npm, and the rest from Debian's packages,
which are unpacked and not installed. Run `collect_fonts.py` first: its fonts are used too.

    python tools/collect_script_fonts.py datasets
"""

import re
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from projects_pbformer.synth import find_fonts

DEBIAN = """
noto-core liberation2 dejavu-core dejavu-extra freefont-ttf paratype linuxlibertine sil-charis
sil-gentiumplus sil-andika gfs-artemisia gfs-didot gfs-neohellenic baekmuk unfonts-core nanum
nanum-extra naver-d2coding kacst-one farsiweb freefarsi nafees hosny-amiri hosny-thabit
sil-harmattan sil-scheherazade sil-ezra sil-annapurna beng-extra deva-extra gargi nakula sahadeva
sarai samyak-deva arundina lohit-taml lohit-telu lohit-gujr lohit-guru lohit-knda lohit-mlym
lohit-orya sil-padauk sil-abyssinica khmeros lao tlwg-garuda-ttf tlwg-kinnari-ttf tlwg-laksaman-ttf
tlwg-loma-ttf tlwg-mono-ttf tlwg-norasi-ttf tlwg-purisa-ttf tlwg-sawasdee-ttf tlwg-typist-ttf
tlwg-umpush-ttf tlwg-waree-ttf
"""
GOOGLE = """
source-sans-3 source-serif-4 source-code-pro roboto-mono roboto-condensed ibm-plex-serif
ibm-plex-mono ubuntu ubuntu-mono merriweather nunito manrope commissioner eb-garamond exo-2 bitter
be-vietnam-pro lexend barlow-condensed piazzolla mansalva pacifico caveat
fira-code space-mono red-hat-mono overpass-mono anonymous-pro cousine share-tech-mono dm-mono
azeret-mono spline-sans-mono martian-mono
russo-one marck-script bad-script anton bangers amatic-sc dela-gothic-one patrick-hand pangolin

black-han-sans gugi gothic-a1 sunflower song-myung gaegu east-sea-dokdo dokdo
dongle bagel-fat-one gasoek-one poor-story cute-font gamja-flower single-day orbit
nanum-pen-script moirai-one black-and-white-picture

cairo tajawal ibm-plex-sans-arabic vazirmatn changa el-messiri mada lalezar reem-kufi lemonada
mirza rakkas baloo-bhaijaan-2 readex-pro alexandria kufam marhey zain aref-ruqaa

heebo rubik frank-ruhl-libre secular-one suez-one varela-round miriam-libre bellefair karantina
ibm-plex-sans-hebrew fredoka m-plus-rounded-1c open-sans cardo solitreo

hind poppins rajdhani teko yantramanav khand kalam baloo-2 laila halant eczar rozha-one yatra-one
amita glegoo biryani tiro-devanagari-hindi anek-devanagari vesper-libre sarala
ibm-plex-sans-devanagari kurale gotu

baloo-da-2 atma galada mina anek-bangla noto-sans-bengali noto-serif-bengali

kanit prompt sarabun mitr pridi taviraj maitree athiti itim mali sriracha chakra-petch k2d
kodchasan pattaya chonburi charm ibm-plex-sans-thai ibm-plex-sans-thai-looped anuphan
"""
HELD_OUT = """
alegreya fira-sans literata jetbrains-mono ibm-plex-sans-kr gowun-batang gowun-dodum markazi-text
almarai lateef assistant david-libre alef mukta karma hind-siliguri tiro-bangla niramit
trirong bai-jamjuree mukta-malar mukta-vaani mandali battambang zcool-xiaowei
zen-kaku-gothic-new
"""
CUTS = re.compile(r"_(300Light|400Regular|400Regular_Italic|700Bold|900Black)\.ttf$")
TESTED_CUTS = re.compile(r"_(400Regular|700Bold)\.ttf$")


def from_debian(package: str, folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
        subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), scratch], check=True)
        for font in find_fonts([scratch]):
            shutil.copy(font, folder)


def from_google(family: str, folder: Path, cuts: re.Pattern[str]) -> None:
    with TemporaryDirectory() as scratch:
        command = ["npm", "pack", "--silent", f"@expo-google-fonts/{family}"]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
            for member in package:
                if cuts.search(member.name) and (font := package.extractfile(member)):
                    (folder / Path(member.name).name).write_bytes(font.read())


def main(datasets: Path) -> None:
    trained, held_out = datasets / "scripts/fonts", datasets / "scripts/held_out_fonts"
    shutil.copytree(datasets / "fonts", trained)
    held_out.mkdir()
    packages = [f"fonts-{name}" for name in DEBIAN.split()] + ["culmus", "culmus-fancy"]
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(from_debian, package, trained) for package in packages]
        jobs += [pool.submit(from_google, name, trained, CUTS) for name in GOOGLE.split()]
        jobs += [pool.submit(from_google, name, held_out, TESTED_CUTS) for name in HELD_OUT.split()]
    for job in jobs:
        job.result()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Writing systems, each with made-up words that look right from a distance.

In a string of letters, one is repeated to make it more frequent.
"""

# ruff: noqa: RUF001

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from numpy.random import Generator

from ..chance import chance, log_uniform, pick
from .figures import any_figure
from .vocabulary import latin_word

LONGEST_RUN = 45
"""Characters in one word of a script without spaces."""


@dataclass(frozen=True)
class Script:
    """A source of words.

    Attributes:
        share: Of signs and pages, when there are fonts for every script.
        probe: A font that draws these characters is taken to have the script.
        word: Makes one up. The second argument says that it is for running text.
        spaced: Whether words have spaces between them. If not, a word is an unbroken run.
        upright: Whether it is also written in columns.
        joined: Whether its letters join, so that they come apart on a tight arc.
    """

    name: str
    share: float
    probe: str
    word: Callable[[Generator, bool], str]
    spaced: bool = True
    upright: bool = False
    joined: bool = False


@dataclass(frozen=True)
class _Syllables:
    """Words of up to ``most`` syllables, each an onset and a rhyme, with perhaps an ending."""

    onsets: Sequence[str]
    rhymes: Sequence[str]
    most: int
    endings: Sequence[str] = ("",)
    starts: Sequence[str] = ("",)
    stops: str = ",."

    def __call__(self, rng: Generator, running: bool) -> str:
        if chance(rng, 0.04):
            return any_figure(rng)
        count = 1 + int((rng.random() + rng.random()) / 2 * self.most)
        stem = "".join(pick(rng, self.onsets) + pick(rng, self.rhymes) for _ in range(count))
        stop = pick(rng, self.stops) if running and chance(rng, 0.1) else ""
        return pick(rng, self.starts) + stem + pick(rng, self.endings) + stop


@cache
def _common(codec: str, first_row: int, last_row: int) -> str:
    """Every third character of a national standard's first level, which holds the common ones."""
    cells = (bytes([r, c]) for r in range(first_row, last_row + 1) for c in range(0xA1, 0xFF, 3))
    return "".join(cell.decode(codec, "ignore") for cell in cells)


_HANZI = "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于"
_HANZI += "着下自之年过发后作里用道行所然家种事成方多经么去法学如都同现二三十小心口店路市公司"
_HIRAGANA = "ののににははををたたががででててととししいいかなるれもすあうえおきくけこさせそ"
_HIRAGANA += "ちつまみめやよらりわんっっょゃゅだど"
_KATAKANA = (
    "アイウエオカキクコサシスセタチテトナニフマミムメラリルレロンンッッャュョィェグジドバビプーー"
)
_HANGUL = "이다는에의을하고가지로한기서사은도를대리자시어수인정아나일전부구국상주장소스"


def _run(rng: Generator, running: bool, piece: Callable[[Generator], str], stops: str) -> str:
    """Running text is always of full length, so that a page can cut it to its measure."""
    length = LONGEST_RUN if running else int(log_uniform(rng, 2, 16))
    text = piece(rng)
    while len(text) < length:
        if chance(rng, 0.15 if running else 0.02):
            text += pick(rng, stops)
        elif chance(rng, 0.03):
            text += str(int(log_uniform(rng, 1, 3000)))
        text += piece(rng)
    return text[:length] if running or chance(rng, 0.85) else text[: length - 1] + pick(rng, stops)


def _chinese(rng: Generator, running: bool) -> str:
    def piece(rng: Generator) -> str:
        return pick(rng, _HANZI) + pick(
            rng, pick(rng, (_HANZI, *[_common("gb2312", 176, 215)] * 3))
        )

    return _run(rng, running, piece, "，，，。。、：？！；")


def _japanese(rng: Generator, running: bool) -> str:
    def piece(rng: Generator) -> str:
        kanji = _common("euc_jp", 176, 207)
        letters, most = pick(rng, ((kanji, 2), (kanji, 2), *[(_HIRAGANA, 3)] * 2, (_KATAKANA, 5)))
        return "".join(pick(rng, letters) for _ in range(1 + int(rng.random() * most)))

    return _run(rng, running, piece, "、、、。。？")


_KOREAN = _Syllables(
    _HANGUL * 16 + _common("euc_kr", 176, 200),
    [""],
    5,
    [*[""] * 60, "2", "4길", "1호", "3동"],
    [*[""] * 60, "1", "5", "24", "30", "100", "365"],
)
_ARABIC = _Syllables(
    "ببتتثجحخددذررزسسشصضطععغففققككللللمممننهه",
    ["", "", "", "", *"ااوي"],
    4,
    ["", "", "", *"ةةىنمر", "ات", "ين"],
    ["", "", "", "ال", "ال", "و", "أ"],
    "،.",
)
_DEVANAGARI = _Syllables(
    [*"कककखगघचछजटठडणततथददधननपपफबभममययरररललववशषससहह", "प्र", "त्र", "क्ष", "स्त", "द्य", "न्द", "र्म"],
    ["", "", "", "", *"ााािििीीुूेेैोौं", "ें"],
    3,
    ["", "", *"रनलकत"],
    [*[""] * 16, *"अआइउए"],
    "।,",
)
_BENGALI = _Syllables(
    [*"কককখগঘচছজটডণততথদদধননপপফববভমমযরররললশষসসহ", "প্র", "ত্র", "ক্ষ", "স্ত", "ন্দ", "ব্য", "র্ম"],
    ["", "", "", "", *"াাাািিীুূেেেোং"],
    3,
    ["", "", *"রনলকত"],
    [*[""] * 16, *"অআইউএ"],
    "।,",
)
_CYRILLIC = _Syllables(
    [*"бввгдджзккллммннппррссттфхцчшщ", "ст", "пр"], "аааееииоооуыяю", 4, ["", "", *"йвмнктхь"]
)
_GREEK = _Syllables("βγδζθκκλμννξππρρσσττφχψ", "ααάεέηιίοοόυω", 4, ["", "", "ς", "ν"])
_VIETNAMESE = _Syllables(
    [*"bcdđghklmnstvx", "ch", "kh", "ng", "nh", "ph", "th", "tr", "Đ", "T", "H", "N"],
    [*"aáàảãạăắằặâấầẩẫậeéẹêếềểễệiíịoóọôốồổỗộơớờởợuúụưứừửữự", "ươ", "ướ", "ườ", "iệ", "iế"],
    1,
    ["", "", *"cimnptu", "ng", "nh", "ch"],
)
_HEBREW = _Syllables("אבבגדההחטכללממנסעפצקררששת", ["", "", "", *"וי"], 4, ["", *"התםן", "ים"])
_THAI = _Syllables(
    [*"กขคงจชดตทนบปพมยรลวสหอ", "เก", "แล", "ไม", "โร", "เป"],
    ["", *"าาะำิีุูนง", "ัน", "่า", "้อง", "ี่"],
    8,
    stops="ๆ",
)

LATIN = Script("Latin", 0.62, "AEHRSTaeghrst0189", latin_word)
SCRIPTS = (
    LATIN,
    Script("Chinese", 0.09, "的这们说发，。", _chinese, spaced=False, upright=True),
    Script("Japanese", 0.05, "のをアー駅円働、。", _japanese, spaced=False, upright=True),
    Script("Korean", 0.07, "이다는한", _KOREAN, upright=True),
    Script("Arabic", 0.03, "ابتعلمة", _ARABIC, joined=True),
    Script("Devanagari", 0.045, "कतरािे्", _DEVANAGARI, joined=True),
    Script("Bengali", 0.035, "কতরািে্", _BENGALI, joined=True),
    Script("Cyrillic", 0.018, "бджяБДЖЯ", _CYRILLIC),
    Script("Vietnamese", 0.02, "ẫệởựĐẪỆ", _VIETNAMESE),
    Script("Greek", 0.004, "αβγάςΓΔ", _GREEK),
    Script("Hebrew", 0.007, "אבשם", _HEBREW),
    Script("Thai", 0.011, "กนาเี่", _THAI, joined=True),
)

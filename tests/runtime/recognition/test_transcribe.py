"""From words to a page's text, with the real recogniser and the true outlines of drawn words."""

import json
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from projects_pbformer import UserError
from projects_pbformer.geometry import iou
from projects_pbformer.geometry.rails import measure
from projects_pbformer.images.mipmap import Mipmap
from projects_pbformer.layout import Lines
from projects_pbformer.legacy.lines import lines_of
from projects_pbformer.legacy.words import Words
from projects_pbformer.runtime.backends.network import Settings
from projects_pbformer.runtime.pipeline import Pipeline
from projects_pbformer.runtime.recogniser import Reading, Recogniser
from projects_pbformer.runtime.recognition.letters import Letters, Steps
from projects_pbformer.runtime.recognition.transcribe import _with_zeros
from projects_pbformer.runtime.results import json_line
from tests.layout.pages import rails_of
from tests.runtime.shapes import box, rotated

pytest.importorskip("rapidocr")
FONT = ImageFont.load_default(22)
SIDE = 400
NETWORK = SimpleNamespace(settings=Settings(0.5, 0, 640, False, 2))


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(threads=1)


def sheet(*placed, width=SIDE):
    """Each is x, y and a text, whose words end at a space or at a "|", which isn't drawn."""
    image, boxes = Image.new("RGB", (width, SIDE), "white"), []
    for x, y, text in placed:
        ImageDraw.Draw(image).text((x, y), text.replace("|", ""), "black", FONT)
        for piece in text.replace(" ", " |").split("|"):
            boxes.append(box(x - 1, y + 3, FONT.getlength(piece.strip()) + 2, 23))
            x += FONT.getlength(piece)
    return image, boxes


def page_of(image, boxes, recogniser):
    words = Lines.by_geometry(rails_of(boxes), np.full(len(boxes), 0.9))
    return Pipeline(NETWORK, 0.5, recogniser=recogniser).page(Mipmap(np.asarray(image)), words)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_receipt_is_read_by_rows_whichever_way_up_with_no_learned_direction(recogniser, degrees):
    rows = [("Black coffee", "12.|50"), ("Harbour ticket", "1,043.|43"), ("Table number", "6")]
    cells = [
        (x, 30 * n + 90, row[i]) for n, row in enumerate(rows) for i, x in enumerate((20, 280))
    ]
    image, boxes = sheet(*cells)
    boxes = [rotated(outline, degrees, (SIDE / 2, SIDE / 2)) for outline in boxes]
    page = page_of(image.rotate(-degrees), boxes, recogniser)
    assert page.text == "Black coffee 12.50\nHarbour ticket 1,043.43\nTable number 6"
    assert [word.text for word in page] == page.text.split()
    assert min(x.confidence for x in (*page, *page.lines)) > 0.8
    assert iou(page[1].polygon, boxes[1]) > 0.95
    assert iou(page[2].polygon, page.lines[1].polygon) > 0.95


def test_a_line_too_long_for_one_window_has_each_letter_once(recogniser):
    text = " ".join(f"parcel {n * 7919}" for n in range(1, 17))
    image, _ = sheet((10, 10, text), width=2400)
    (line,) = page_of(image, [box(9, 13, FONT.getlength(text) + 2, 23)], recogniser).lines
    assert line.text == line.words[0].text == text


def test_what_is_no_text_gets_none(recogniser):
    image, boxes = sheet((20, 20, "Harbour"))
    noise = np.random.default_rng(0).integers(0, 2, (8, 40), np.uint8) * 255
    image.paste(Image.fromarray(noise).resize((120, 24)), (20, 100))
    page = page_of(image, [*boxes, box(20, 100, 120, 24)], recogniser)
    assert (page.text, page[1].text, page.lines[1].confidence) == ("Harbour\n\ufffd", "", 0)


def test_a_right_to_left_row_is_in_logical_order():
    def read(photo, rails, ways, shares=None):
        """As a Hebrew recogniser would: from left to right."""
        seen = "םלוע םולש" if rails[0, 0, 0, 0] > 100 else "12.50"
        steps = Steps(list(seen), np.ones(len(seen)), np.array([1.0 * (x == " ") for x in seen]))
        return [Reading(Letters.decode(steps), rails[0], 0)]

    boxes = [box(0, 0, 60, 20), box(200, 0, 60, 20), box(268, 0, 60, 20)]
    page = page_of(sheet()[0], boxes, SimpleNamespace(threads=1, read=read, read_one_way=read))
    assert page.text == "שלום עולם 12.50"
    assert [word.text for word in page] == page.text.split()
    assert [round(word.polygon[:, 0].min()) for word in page] == [268, 200, 0]


def test_a_page_is_a_sequence_that_pickles_and_prints_its_lines(recogniser):
    image, boxes = sheet((20, 20, "Black coffee"), (280, 20, "3.50"))
    page = pickle.loads(pickle.dumps(page_of(image, boxes, recogniser)))
    assert page == [word for line in page.lines for word in line.words]
    assert not hasattr(page, "pop") and page[:1] == [page[0]]
    record = json.loads(json_line("a.png", SIDE, SIDE, 1, page))
    lines = [(line["words"], line["text"]) for line in record["lines"]]
    assert lines == [([0, 1], "Black coffee"), ([2], "3.50")]
    assert all(0.8 < x["confidence"] <= 1 for x in record["lines"] + record["texts"])
    with pytest.raises(UserError, match="read=True"):
        _ = page_of(image, boxes, None).text


def test_a_faint_word_starts_no_line_and_is_listed_only_once_it_is_read(recogniser):
    image, boxes = sheet((20, 20, "Black coffee beans"), (20, 80, "Harbour"))
    photo = Mipmap(np.asarray(image))
    lines = Lines.by_geometry(rails_of(boxes), np.array([0.9, 0.3, 0.7, 0.4]))
    assert [word.score for word in Pipeline(NETWORK, 0.5).page(photo, lines)] == [0.9, 0.7]
    page = Pipeline(NETWORK, 0.5, recogniser=recogniser).page(photo, lines)
    assert page.text == " ".join(word.text for word in page) == "Black coffee beans"


def test_a_word_is_lengthened_to_hold_the_letters_that_it_is_given(recogniser):
    image, (sign, number) = sheet((20, 20, "- 487.86"))
    line = rails_of([box(*sign[0], number[1, 0] - sign[0, 0], 23)])
    lines = Lines(np.array([1]), line, np.eye(4)[:1], rails_of([number]), np.ones(1))
    (word,) = Pipeline(NETWORK, 0.5, recogniser=recogniser).page(Mipmap(np.asarray(image)), lines)
    assert word.text.replace(" ", "") == "-487.86"
    assert word.polygon[:, 0].min() <= 20


def test_a_number_that_its_outline_cuts_short_is_read_whole_if_its_link_is_open(recogniser):
    image, (outline, _) = sheet((20, 20, "00065619|5584"))
    words = Words.proposed(rails_of([outline]), np.ones(1))
    words.links[:] = 0, 1
    words = lines_of(words, reading=True)
    page = Pipeline(NETWORK, 0.5, recogniser=recogniser).page(Mipmap(np.asarray(image)), words)
    assert page.text == "000656195584"


@pytest.mark.parametrize("degrees", [0, 180])
def test_a_table_of_lone_digits_shows_which_way_up_it_is(recogniser, degrees):
    rows = ["6 9 0 1 7", "8 9 6 2 4", "3 0 6 9 5"]
    cells = np.ndenumerate([row.split() for row in rows])
    image, boxes = sheet(*((40 + 70 * x, 40 + 60 * y, str(digit)) for (y, x), digit in cells))
    boxes = [rotated(outline, degrees, (SIDE / 2, SIDE / 2)) for outline in boxes]
    assert page_of(image.rotate(degrees), boxes, recogniser).text.splitlines() == rows


def test_a_rule_in_a_line_is_not_marked_as_unread_and_a_scribble_is(recogniser):
    for height, expected in ((1, "Harbour 125"), (16, "Harbour \ufffd 125")):
        image, (first, last) = sheet((20, 100, "Harbour"), (310, 100, "125"))
        zigzag = [(x, 121 - height * (x % 4 // 2)) for x in range(110, 300, 2)]
        ImageDraw.Draw(image).line(zigzag, "black")
        page = page_of(image, [first, box(108, 103, 194, 23), last], recogniser)
        assert page.text == expected


@pytest.mark.parametrize(
    ("label", "probability", "text"),
    [("0", 0.5, "0"), ("o", 0.5, "\ufffd"), ("—", 0.9, "—"), ("_", 0.9, "")],
)
def test_a_doubtful_zero_and_a_long_dash_are_kept(label, probability, text):
    def network(strip):
        return Steps(["", label, ""], np.full(3, probability), np.zeros(3)), None

    recogniser, network.takes_heads = Recogniser(threads=1), False
    recogniser.network = network
    image, width = sheet()[0], 20 if label.isalnum() else 80
    ImageDraw.Draw(image).line([(20, 30), (20 + width, 30)], "black", 2)
    assert page_of(image, [box(20, 20, width, 20)], recogniser).text == text


def test_pale_text_on_a_dark_rule_is_not_taken_for_the_rule(recogniser):
    image, boxes = sheet((20, 100, "Harbour"))
    image = image.point(lambda value: 205 + value * 50 // 255)
    ImageDraw.Draw(image).line([(10, 124), (120, 124)], "black", 2)
    assert page_of(image, boxes, recogniser).text == "Harbour"


def test_a_line_that_narrows_to_its_stars_is_read_at_its_full_height(recogniser):
    image, boxes = sheet((20, 100, "Card************1234"))
    (straight,) = rails_of(boxes)
    pinched = straight.copy()
    pinched[1, 3:-4, 1] -= 12
    (reading,) = recogniser.read_one_way(Mipmap(np.asarray(image)), pinched[None])
    assert measure(reading.rails)[1] == pytest.approx(measure(straight)[1])
    assert reading.text.replace("*", "").replace(" ", "") == "Card1234"


@pytest.mark.parametrize(
    ("end", "number"), [("253", "253"), ("|253", "253"), (" 7", "7"), (" .5", ".5"), ("-4", "-4")]
)
def test_the_number_after_a_leader_is_read_with_its_own_signs_and_no_others(
    recogniser, end, number
):
    image, boxes = sheet((20, 100, f"Water rate {'.' * 70}{end}"), width=700)
    assert page_of(image, boxes, recogniser).text == f"Water rate {number}"


def test_dots_that_are_no_leader_are_read(recogniser):
    text = "At 10.0.0.1, i.e. in D.C. . . . or not"
    assert page_of(*sheet((20, 100, text)), recogniser).text.count(".") == text.count(".")


def test_a_slash_between_two_blanks_is_read_and_a_row_of_dashes_is_no_minus(recogniser):
    date, total = f"Date {'.' * 30}/{'.' * 30}/2027", f"Total {'-' * 30}45.00"
    page = page_of(*sheet((20, 100, date), (20, 150, total), width=700), recogniser)
    assert page.text.replace(" ", "") == "Date//2027\nTotal45.00"


@pytest.mark.parametrize(("seen", "text"), [("7O1O", "7010"), ("AO7", "AO7"), ("O", "O")])
def test_a_lone_ring_is_a_zero_only_in_a_column_of_digits(seen, text):
    letters = (Letters.decode(Steps([label], np.ones(1), np.zeros(1))) for label in seen)
    column = _with_zeros([Reading(each, np.zeros((2, 2, 2)), 0) for each in letters])
    assert "".join(reading.text for reading in column) == text


@pytest.mark.parametrize(
    ("first", "wider", "text"),
    [
        pytest.param(("да", 0.6), ("два", 0.9), "два", id="doubtful"),
        pytest.param(("да", 0.9), ("два", 0.99), "да", id="legible"),
        pytest.param(("два", 0.6), ("да", 0.9), "два", id="shorter"),
    ],
)
def test_a_head_in_doubt_reads_a_wider_strip_but_never_loses_a_letter(first, wider, text):
    def read_strips(photo, rails, turns, shares, stretch=1):
        seen, probability = first if stretch == 1 else wider
        steps = Steps(list(seen), np.full(len(seen), probability), np.zeros(len(seen)))
        return [Reading(Letters.decode(steps, native=False), rails[0], turns)]

    recogniser = Recogniser(threads=1)
    recogniser._read_strips = read_strips
    assert recogniser.read_one_way(None, rails_of([box(0, 0, 60, 20)]))[0].text == text

import pytest
from PIL import Image

from projects_pbformer.data import load_dataset, to_labels
from projects_pbformer.labels import read_labels
from tests.documents import write_pages

WORDS = """<TextLine HPOS="10" VPOS="20" WIDTH="100" HEIGHT="20">
<String CONTENT="Café" HPOS="10" VPOS="20" WIDTH="40" HEIGHT="20" WC="0.9"/><SP/>
<String CONTENT="ou" HPOS="60" VPOS="20" WIDTH="50" HEIGHT="20"/><HYP CONTENT="-"/></TextLine>"""
WHOLE_LINE = """<TextLine HPOS="10" VPOS="20" WIDTH="100" HEIGHT="30" BASELINE="10 45 110 35">
<Shape><Polygon POINTS="{}"/></Shape>
<String CONTENT="two words" HPOS="10" VPOS="20" WIDTH="100" HEIGHT="30"/></TextLine>"""


def alto(*pages, photo="page.png", unit="pixel", encoding="UTF-8", version="ns-v4#"):
    layout = "".join(
        f'<Page PHYSICAL_IMG_NR="{number}" WIDTH="200" HEIGHT="100"><PrintSpace>'
        f"<ComposedBlock><TextBlock>{lines}</TextBlock></ComposedBlock></PrintSpace></Page>"
        for number, lines in enumerate(pages, 1)
    )
    return f"""<?xml version="1.0" encoding="{encoding}"?>
<alto xmlns="http://www.loc.gov/standards/alto/{version}"><Description>
<MeasurementUnit>{unit}</MeasurementUnit>
<sourceImageInformation><fileName>{photo}</fileName></sourceImageInformation></Description>
<Layout>{layout}</Layout></alto>""".encode(encoding)


def read(folder, content, size=(200, 100)):
    Image.new("L", size).save(folder / "page.png")
    (folder / "page.xml").write_bytes(content)
    return read_labels(folder)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"encoding": "ISO-8859-1", "version": "ns-v2#"},
        {"encoding": "UTF-16"},
        {"photo": r"D:\scans\page.png"},
        {"photo": "master_0001.jp2"},
        {"photo": ""},
    ],
)
def test_words_have_their_boxes_their_line_and_their_photo(tmp_path, options):
    (image,) = read(tmp_path, alto(WORDS, **options)).require_intact().images
    assert [(x.text, x.group, x.score) for x in image.labels] == [
        ("Café", 0, 0.9),
        ("ou-", 0, None),
    ]
    assert image.labels[1].polygon.tolist() == [[60, 20], [110, 20], [110, 40], [60, 40]]
    assert [line.text for line in image.lines] == ["Café ou-"]
    assert image.path == tmp_path / "page.png"


@pytest.mark.parametrize("points", ["10 30 110 20 110 40 10 50", "10,30 110,20 110,40 10,50"])
def test_a_line_that_is_not_cut_into_words_keeps_its_polygon(tmp_path, points):
    (image,) = read(tmp_path, alto(WHOLE_LINE.format(points))).require_intact().images
    assert [(x.text, x.polygon[0].tolist()) for x in image.labels] == [("two words", [10, 30])]


def test_another_unit_is_scaled_to_the_photo_and_other_pixels_are_refused(tmp_path):
    (image,) = read(tmp_path, alto(WORDS, unit="inch1200"), (100, 50)).require_intact().images
    assert image.labels[0].polygon[2].tolist() == [25, 20]
    defect = read(tmp_path, alto(WORDS), (100, 50)).defects[0]
    assert "for a photo of 200 x 100" in defect.cause


def test_a_broken_word_is_named_by_its_line_and_a_mets_file_is_passed_over(tmp_path):
    (tmp_path / "0001_mets.xml").write_text("<mets/>")
    found = read(tmp_path, alto(WORDS.replace('HPOS="60"', 'HPOS="x"')))
    assert [(x.kind, x.line) for x in found.defects] == [("note", None), ("broken", 7)]


def test_the_pages_of_a_pdf_can_be_trained_on(tmp_path):
    write_pages(tmp_path / "scan.pdf", [Image.new("L", (400, 200))] * 2)
    (tmp_path / "scan.pdf.xml").write_bytes(alto("", WORDS, photo="scan.pdf"))
    blank, second = load_dataset(str(tmp_path))
    assert (blank["annotations"], second["page"], second["width"]) == ([], 2, 400)
    assert to_labels(second)[0].polygon[2].tolist() == [100, 80]


def test_escriptorium_s_own_files(real_data):
    found = read_labels(real_data / "formats/alto").require_intact()
    assert sum(len(image.labels) for image in found.images) == 195
    assert all(image.path for image in found.images) and len(found.images) == 6

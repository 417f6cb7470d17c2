import io
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import cv2
import numpy as np
import pillow_avif  # noqa: F401, to write AVIF
import pytest
from PIL import Image, ImageOps, TiffImagePlugin

from projects_pbformer import TextDetector, images
from projects_pbformer.errors import UserError
from projects_pbformer.images import as_rgb, photo_header, read_photo, to_stored, to_viewed
from tests.documents import pdf, write_pages

HEIC = Path(__file__).parent / "fixtures/blocks.heic"  # blocks(), stored on its side


def blocks():
    """48 x 32, in six flat colours, so that JPEG keeps them."""
    colours = np.array([[[250, 0, 0], [0, 250, 0], [0, 0, 250]], [[0] * 3, [120] * 3, [250] * 3]])
    return colours.repeat(16, 0).repeat(16, 1).astype(np.uint8)


def tagged(orientation):
    exif = Image.Exif()
    exif[274] = orientation
    return exif


def assert_looks_like(rgb, expected):
    assert rgb.dtype == np.uint8
    assert rgb.shape == expected.shape
    assert np.abs(rgb[8::16, 8::16].astype(int) - expected[8::16, 8::16]).max() <= 12


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pixels_header_and_points_agree_on_every_orientation(tmp_path, suffix, orientation):
    path = tmp_path / f"photo{suffix}"
    Image.fromarray(blocks()).save(path, exif=tagged(orientation))
    reference = Image.fromarray(blocks())
    reference.getexif()[274] = orientation
    expected = np.array(ImageOps.exif_transpose(reference))

    photo = read_photo(path)
    assert_looks_like(photo.rgb, expected)
    height, width = expected.shape[:2]
    assert photo.orientation == orientation
    assert photo_header(path) == (width, height, orientation)
    with Image.open(path) as image:
        assert_looks_like(as_rgb(image), expected)

    red = to_viewed([8.5, 4.5], orientation, width, height)
    assert expected[int(red[1]), int(red[0])].tolist() == [250, 0, 0]
    assert to_stored(red, orientation, width, height).tolist() == [8.5, 4.5]


@pytest.mark.parametrize("exif", [tagged(0), tagged(9), b"Exif\0\0rubbish!", b"Exif\0\0II*\0\xff"])
@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_invalid_exif_is_upright(tmp_path, exif, suffix):
    Image.fromarray(blocks()).save(tmp_path / f"a{suffix}", exif=exif)
    photo = read_photo(tmp_path / f"a{suffix}")
    assert photo.orientation == 1
    assert_looks_like(photo.rgb, blocks())


@pytest.mark.parametrize(
    ("mode", "name"),
    [("P", "a.png"), ("P", "a.bmp"), ("CMYK", "a.jpg"), ("CMYK", "a.tif"), ("RGBA", "a.webp")],
)
def test_colour_modes(tmp_path, mode, name):
    Image.fromarray(blocks()).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert_looks_like(read_photo(tmp_path / name).rgb, blocks())


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("colour", [False, True])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, name, colour):
    expected = blocks() if colour else blocks()[..., :1].repeat(3, 2)
    deep = (expected[..., ::-1] if colour else expected[..., 0]).astype(np.uint16) * 257
    cv2.imwrite(str(tmp_path / name), deep)
    assert (read_photo(tmp_path / name).rgb == expected).all()
    assert (as_rgb(deep) == expected).all()


def test_float_grey_is_stretched():
    assert as_rgb(Image.fromarray(np.float32([[0, 0.2, 1]])))[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_dark_marks_are_shown_on_white(tmp_path, mode):
    pixels = np.zeros((4, 4, 4), np.uint8)
    pixels[:2, :, 3] = 255
    Image.fromarray(pixels).convert(mode).save(tmp_path / "a.png")
    for image in (tmp_path / "a.png", pixels):
        assert as_rgb(image)[:, 0, 0].tolist() == [0, 0, 255, 255]


def test_arrays_are_bgr():
    assert (as_rgb(blocks()[..., ::-1]) == blocks()).all()


@pytest.mark.parametrize(
    "image", [None, np.zeros((9, 9)), np.zeros((3, 9, 9), np.uint8), np.zeros((0, 9), np.uint8)]
)
def test_what_is_no_image_is_refused(image):
    with pytest.raises(UserError, match="image"):
        as_rgb(image)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [12_000, 60_000])
def test_the_pixel_limit_is_checked_on_the_header(tmp_path, side):
    path = tmp_path / "huge.png"
    Image.new("L", (1, 1)).save(path)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(UserError, match=r"huge\.png: .*limit of 120,000,000 pixels"):
        read_photo(path)


@pytest.mark.parametrize(
    "suffix", [".jpg", ".png", ".webp", ".tif", ".bmp", ".gif", ".avif", ".jp2", ".ppm", ".pdf"]
)
@pytest.mark.parametrize("share", [0, 0.01, 0.6])
def test_a_truncated_file_gets_one_line(tmp_path, suffix, share):
    path = tmp_path / f"cut{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(UserError, match=rf"cut\{suffix}: (not a readable|damaged)[^\n]*$"):
        read_photo(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.jpg: No such file"):
        photo_header(tmp_path / "gone.jpg")


def test_an_orientation_left_behind_in_xmp_is_ignored(tmp_path):
    Image.fromarray(blocks()).save(tmp_path / "a.jpg", xmp=b'<x tiff:Orientation="6"/>')
    assert photo_header(tmp_path / "a.jpg") == (48, 32, 1)


@pytest.mark.parametrize("inks", [[255], [0], [128], [200], [255, 0], [0] * 30 + [255]])
@pytest.mark.parametrize("hidden", [0, 255])
def test_whatever_is_drawn_on_a_clear_ground_stands_out(tmp_path, inks, hidden):
    pixels = np.full((8, 4 * len(inks), 4), (hidden, hidden, hidden, 0), np.uint8)
    pixels[2:6, 1::4] = [(ink, ink, ink, 255) for ink in inks]
    image = Image.fromarray(pixels)
    for name, mode in [("a.png", "RGBA"), ("b.png", "LA"), ("a.gif", "RGBA"), ("a.tif", "RGBA")]:
        image.convert(mode).save(tmp_path / name)
    shown = [read_photo(path).rgb for path in tmp_path.iterdir()]
    for rgb in [*shown, as_rgb(image), as_rgb(pixels), images.from_rgb(pixels)]:
        assert np.abs(rgb[3, 1::4].astype(int) - rgb[0, 0]).min() >= 100


def test_a_panel_does_not_outvote_the_letters_beside_it():
    pixels = np.zeros((100, 2000, 4), np.uint8)
    pixels[:, :1900] = (0, 0, 0, 255)
    pixels[40:44, 1950] = 255
    assert as_rgb(pixels)[0, -1, 0] <= 128


@pytest.mark.parametrize("name", ["a.gif", "a.avif", "a.jp2", "a.j2k", "a.ppm", "a.heic"])
def test_every_format_from_a_path_bytes_an_open_file_and_a_pipe(tmp_path, name):
    path = HEIC if name == "a.heic" else tmp_path / name
    if path != HEIC:
        Image.fromarray(blocks()).save(path)
    assert photo_header(path) == (48, 32, 1)
    reader, writer = os.pipe()
    os.write(writer, path.read_bytes())
    os.close(writer)
    with path.open("rb") as file, os.fdopen(reader, "rb") as pipe:
        for image in (path, path.read_bytes(), file, file, pipe):
            assert_looks_like(as_rgb(image), blocks())
        assert not file.closed


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_truncated_heic_gets_one_line(share):
    data = HEIC.read_bytes()
    with pytest.raises(UserError, match=r"^the image: damaged[^\n]*\Z"):
        as_rgb(data[: int(share * len(data))])


def test_a_file_open_as_text_is_refused():
    with HEIC.open() as file, pytest.raises(UserError, match=r'blocks\.heic: .*"rb"'):
        as_rgb(file)


@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_every_page_is_read_and_none_is_dropped_in_silence(tmp_path, name):
    sizes = [(300, 200), (300, 200), (100, 400)]
    tones = [10, 120, 240]
    path = write_pages(
        tmp_path / name, [Image.new("RGB", s, (t, 0, 0)) for s, t in zip(sizes, tones, strict=True)]
    )
    for file in (path, path.read_bytes(), io.BytesIO(path.read_bytes())):
        pages = list(images.read_pages(file))
        assert [page.page for page in pages] == [1, 2, 3]
        assert np.allclose([page.rgb.shape[1::-1] for page in pages], sizes, atol=1)
        assert np.allclose([page.rgb[50, 50, 0] for page in pages], tones, atol=3)
    assert read_photo(path).rgb.shape[1::-1] == photo_header(path)[:2]
    with pytest.raises(UserError, match=r"has 3 pages.*detector\.pages"):
        as_rgb(path)


def test_tiff_pages_have_their_own_modes_and_orientations_and_a_thumbnail_is_none(tmp_path):
    upright = Image.fromarray(blocks())
    frames = [
        (upright.rotate(90, expand=True), {274: 6}),
        (upright.resize((6, 4)), {254: 1}),
        (upright, {}),
        (upright.convert("P", palette=Image.Palette.ADAPTIVE), {}),
        (upright.rotate(180), {274: 3}),
    ]
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", new=True) as file:
        for image, tags in frames:
            image.save(file, "TIFF", tiffinfo=tags)
            file.newFrame()
    pages = list(images.read_pages(tmp_path / "a.tif"))
    assert [(page.page, page.orientation) for page in pages] == [(1, 6), (2, 1), (3, 1), (4, 3)]
    for page in pages:
        assert_looks_like(page.rgb, blocks())


def test_a_tiff_that_breaks_off_gives_its_first_pages_and_says_so(tmp_path):
    data = write_pages(tmp_path / "a.tif", [Image.fromarray(blocks())] * 4).read_bytes()
    first, second, error = images.read_pages(data[: len(data) // 2])
    assert (first.page, second.page) == (1, 2)
    assert "page 3: damaged" in str(error)


def test_an_animation_is_its_first_frame(tmp_path):
    frames = [Image.fromarray(blocks()), Image.new("RGB", (48, 32))]
    for name in ("a.gif", "a.png"):
        assert_looks_like(as_rgb(write_pages(tmp_path / name, frames)), blocks())


def test_a_pdf_page_over_the_limit_leaves_the_others():
    first, error, last = images.read_pages(pdf([(72, 36), (14_000, 14_000), (36, 72)]))
    assert (first.rgb.shape, last.rgb.shape, last.page) == ((100, 200, 3), (200, 100, 3), 3)
    assert "page 2: 38889 x 38889 is over the limit" in str(error)


def test_an_encrypted_pdf_says_so():
    with pytest.raises(UserError, match="the PDF is encrypted"):
        as_rgb(pdf([(72, 72)], encrypted=True))


def test_the_detector_gives_a_result_for_each_page_and_can_go_on_after_a_bad_one():
    pages = TextDetector(size=64).pages(pdf([(72, 36), (14_000, 14_000), (36, 72)]))
    assert len(next(pages)) == 0
    with pytest.raises(UserError, match="page 2"):
        next(pages)
    assert [len(page) for page in pages] == [0]


def test_detect_rgb_takes_grey_and_rgba_and_refuses_the_rest():
    detector = TextDetector(size=320)
    grey = np.array(Image.open(Path(__file__).parents[1] / "docs/images/sample.jpg").convert("L"))
    rgb = np.dstack([grey] * 3)
    expected = [text.score for text in detector.detect_rgb(rgb)]
    for array in (grey, np.dstack([rgb, np.full_like(grey, 255)]), rgb.astype(np.uint16) * 257):
        assert [text.score for text in detector.detect_rgb(array)] == expected != []
    for array in (rgb / 255, rgb[:0], rgb.transpose(2, 0, 1), "photo.jpg"):
        with pytest.raises(UserError, match="image array"):
            detector.detect_rgb(array)


@pytest.mark.parametrize(("mode", "name"), [("RGB", "a.bmp"), ("RGBA", "a.tif"), ("L", "a.pgm")])
def test_strips_join_without_a_seam(tmp_path, mode, name):
    noise = np.random.default_rng(0).integers(0, 256, (2100, 1001, 3), np.uint8)
    image = Image.fromarray(noise).convert(mode)
    image.save(tmp_path / name)
    assert np.array_equal(read_photo(tmp_path / name).rgb, image.convert("RGB"))


def peak_growth(prepare, work):
    """By how many bytes ``work`` raises the peak memory of a new process."""
    program = f"""
import re, numpy as np
from projects_pbformer import images
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
{prepare}
before = peak()
{work}
print(peak() - before)
"""
    return int(subprocess.run([sys.executable, "-c", program], capture_output=True).stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("form", "copies"), [("upright", 1.6), ("turned", 2.25), ("clear", 1.8), ("array", 1.25)]
)
def test_a_large_image_is_not_held_several_times(tmp_path, form, copies):
    path = tmp_path / ("a.tif" if form == "clear" else "a.jpg")
    prepare = f"image = {str(path)!r}"
    if form == "array":
        prepare = "image = np.ones((4000, 6000, 3), np.uint16)"
    else:
        image = Image.new("RGBA" if form == "clear" else "RGB", (6000, 4000))
        image.save(path, exif=tagged(6 if form == "turned" else 1))
    assert peak_growth(prepare, "images.as_rgb(image)") < copies * 6000 * 4000 * 3


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", ["a.pdf", "a.tif"])
def test_memory_is_flat_over_many_pages(tmp_path, name):
    noise = np.random.default_rng(0).integers(0, 256, (500, 500), np.uint8)
    path = write_pages(tmp_path / name, [Image.fromarray(noise)] * 100)
    prepare = f"pages = images.read_pages({str(path)!r}); next(pages); next(pages)"
    assert peak_growth(prepare, "assert sum(1 for _ in pages) == 98") < path.stat().st_size / 3


def test_every_page_of_a_tiff_that_pillow_has_opened_is_read_and_it_is_left_as_it_was(tmp_path):
    pages = [Image.new("L", (8, 6), grey) for grey in (10, 20, 30)]
    with Image.open(write_pages(tmp_path / "a.tif", pages)) as image:
        image.seek(1)
        read = [(photo.page, photo.rgb[0, 0, 0]) for photo in images.read_pages(image)]
        assert read == [(1, 10), (2, 20), (3, 30)]
        assert (image.tell(), as_rgb(image)[0, 0, 0]) == (1, 20)


@pytest.mark.parametrize("as_text", [False, True])
def test_a_pngs_exif_counts_when_it_follows_the_pixels(as_text):
    exif, file = tagged(6).tobytes(), io.BytesIO()
    Image.fromarray(blocks()).save(file, "PNG")
    text = f"tEXtRaw profile type exif\0\nexif\n{len(exif)}\n{exif.hex()}".encode()
    body = text if as_text else b"eXIf" + exif.removeprefix(b"Exif\0\0")
    chunk = (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)
    data = file.getvalue()[:-12] + chunk + file.getvalue()[-12:]
    assert photo_header(data) == (32, 48, 6)
    for rgb in (as_rgb(data), as_rgb(Image.open(io.BytesIO(data)))):
        assert_looks_like(rgb, np.rot90(blocks(), -1))


def grey_tiff(samples, bits, white_is_zero=False):
    """One row of two pixels."""
    tags = {256: 2, 257: 1, 258: bits, 259: 1, 262: 1 - white_is_zero, 273: 98, 279: len(samples)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4) + samples


@pytest.mark.parametrize(
    "image",
    [
        grey_tiff(bytes.fromhex("200fff"), 12),
        grey_tiff(struct.pack("<2H", 0x200, 0xFFF), 16),
        grey_tiff(struct.pack("<2H", 0xDFFF, 0), 16, white_is_zero=True),
        np.array([[0x80, 0x3FF]], np.uint16),
    ],
    ids=["12 bits", "12 of 16 bits", "white is zero", "10 of 16 bits"],
)
def test_deep_grey_keeps_its_tones(image):
    assert as_rgb(image)[0, :, 0].tolist() == [0x20, 0xFF]


def test_a_heic_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(UserError, match=r"blocks\.heic: HEIC needs the 'heic' extra: pip install"):
        read_photo(HEIC)

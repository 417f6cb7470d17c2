import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from projects_pbformer.errors import UserError
from projects_pbformer.images import as_rgb, photo_header, read_photo, to_stored, to_viewed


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


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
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
def test_transparent_parts_are_white(tmp_path, mode):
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


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".bmp"])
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

from pathlib import Path

from PIL import Image

from projects_pbformer.jobs import decoding
from projects_pbformer.jobs.decoding import decode_ahead
from projects_pbformer.jobs.inputs import Source, find_photos


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def names(*inputs):
    return [source.name.as_posix() for source in find_photos(inputs)]


def test_a_folder_is_searched_in_order_without_its_clutter(tmp_path):
    wanted = ["p2.jpg", "p10.JPG", "sub/deep/a.webp", "x.gif", "y.pdf", "z.heic"]
    touch(tmp_path, *wanted[::-1], "._p2.jpg", ".cache/a.jpg", "__MACOSX/a.jpg", "notes.txt")
    assert names(tmp_path) == wanted


def test_names_keep_the_folders_that_tell_inputs_apart(tmp_path):
    touch(tmp_path, "a/x.jpg", "b/x.jpg")
    assert names(tmp_path / "a/x.jpg") == ["x.jpg"]
    assert names(tmp_path / "a/../b/x.jpg", tmp_path / "a") == ["b/x.jpg", "a/x.jpg"]


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "elsewhere/a.jpg", "photos/b.jpg")
    (tmp_path / "photos/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "photos/loop").symlink_to(tmp_path / "photos")
    assert names(tmp_path / "photos") == ["b.jpg", "link/a.jpg"]


def test_decoding_runs_only_a_little_ahead():
    sources = (Source(Path(f"missing{index}.jpg"), Path()) for index in range(100))
    assert "missing0.jpg" in str(next(decode_ahead(sources)))
    assert len(list(sources)) == 97


def test_a_huge_image_is_not_decoded_before_its_turn(tmp_path, monkeypatch):
    decoded = []

    def read_pages(path):
        decoded.append(path.name)
        yield from ()

    monkeypatch.setattr(decoding, "read_pages", read_pages)
    Image.new("1", (6000, 6000)).save(tmp_path / "huge.png")
    Image.new("1", (60, 60)).save(tmp_path / "small.png")
    huge, _ = (decoding._start(source) for source in find_photos([tmp_path]))
    assert decoded == ["small.png"]
    list(huge)
    assert decoded == ["small.png", "huge.png"]

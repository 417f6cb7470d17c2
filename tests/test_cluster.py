"""The manual's own lines for Dask, on a local cluster."""

import os
import re
from pathlib import Path

import pytest
from PIL import Image

from tests.documents import write_pages
from tests.posters import typeset

pytest.importorskip("rapidocr")
distributed = pytest.importorskip("dask.distributed")
MANUAL = (Path(__file__).parents[1] / "docs/output.md").read_text("utf-8")


def test_a_folder_is_read_with_one_detector_for_each_worker(tmp_path):
    for number in range(1, 7):
        page = Image.fromarray(typeset((260, 80), [((20, 20), f"Pier {number}", 30)])[0])
        write_pages(tmp_path / f"{number}.pdf", [page, page])
    names = {"__name__": "__main__"}
    exec(re.search(r"## Several machines.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)

    def detectors(dask_worker):
        return os.getpid(), id(dask_worker.plugins["reader"].detector)

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        texts = names["read_folder"](client, tmp_path)
        assert len({process for process, _ in client.run(detectors).values()}) == 2
    assert list(texts.values()) == [f"Pier {number}\n\f" * 2 for number in range(1, 7)]

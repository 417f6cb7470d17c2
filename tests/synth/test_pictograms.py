import numpy as np
import shapely

from projects_pbformer.synth import Synthesizer, bundled_fonts
from projects_pbformer.synth.street import pictograms


def test_pictograms_are_inked_unlabelled_and_clear_of_the_text(monkeypatch):
    assert not any(Synthesizer().render(index).decoys for index in range(5))  # no font has them
    monkeypatch.setattr(pictograms, "_symbols", lambda _: [(bundled_fonts()[0], "¶")])
    white = np.full((400, 400, 3), 255, np.uint8)
    samples = [Synthesizer(words=["OPEN"]).render(index, white) for index in range(12)]
    assert sum(len(sample.decoys) for sample in samples) >= 5
    for sample in samples:
        assert {text.text for text in sample.texts} <= {"OPEN"}
        for box in sample.decoys:
            (left, top), (right, bottom) = box.min(axis=0).astype(int), box.max(axis=0).astype(int)
            assert np.ptp(sample.rgb[top:bottom, left:right].mean(axis=2)) > 15
            words = [shapely.Polygon(text.polygon) for text in sample.texts]
            assert not shapely.intersects(words, shapely.Polygon(box)).any()

import json

import numpy as np
import pytest
import torch
from detectron2.data import Metadata
from detectron2.structures import Instances
from detectron2.utils.video_visualizer import VideoVisualizer
from detectron2.utils.visualizer import ColorMode, Visualizer

from projects_pbformer.modeling.instances import from_instances, to_instances
from projects_pbformer.runtime.results import Text


def instances_of(count):
    arch = np.array([[10.0, 50], [50, 20], [90, 50], [90, 70], [50, 40], [10, 70]])
    texts = [
        Text(0.9 - i / 10, arch + np.array([100 * i, 0]), np.full(20, i)) for i in range(count)
    ]
    return to_instances(texts, (100, 400), band_order=2)


@pytest.mark.parametrize("mode", [ColorMode.IMAGE, ColorMode.IMAGE_BW])
@pytest.mark.parametrize("count", [0, 1, 3])
def test_the_stock_visualizer_fills_the_curved_outline(count, mode):
    visualizer = Visualizer(np.full((100, 400, 3), 90, np.uint8), instance_mode=mode)
    picture = visualizer.draw_instance_predictions(instances_of(count).to("cpu")).get_image()
    painted = (picture != 90).any(axis=2)
    assert painted[54, 80:300:100].tolist() == [i < count for i in range(3)]
    assert not painted[60, 50]  # under the arch: inside its box, but not its outline


@pytest.mark.parametrize("count", [0, 1, 3])
def test_instances_filter_and_join(count):
    instances = instances_of(count)
    kept = instances[instances.scores > 0.75]
    joined = Instances.cat([kept, instances[torch.arange(count).flip(0)]])
    assert len(kept) == min(count, 2)
    assert type(joined.pred_masks) is type(instances.pred_masks)
    assert np.asarray(joined.pred_masks).shape == (len(kept) + count,)
    for text in from_instances(joined):
        assert text.polygon[0, 0] == 10 + 100 * text.band[0]


@pytest.mark.parametrize("metadata", [None, Metadata(thing_classes=["text"])])
def test_a_label_says_text_with_or_without_metadata(metadata):
    instances = instances_of(3).to("cpu")
    visualizer = Visualizer(np.zeros((100, 400, 3), np.uint8), metadata)
    picture = visualizer.draw_instance_predictions(instances[instances.scores > 0.75])
    assert sorted(label.get_text() for label in picture.ax.texts) == ["text 80%", "text 90%"]
    assert json.dumps(instances.pred_classes.tolist()) == "[0, 0, 0]"


@pytest.mark.parametrize("mode", [ColorMode.IMAGE, ColorMode.IMAGE_BW])
def test_the_stock_video_visualizer_follows_texts_from_frame_to_frame(mode):
    visualizer, frame = VideoVisualizer(Metadata(), mode), np.full((100, 400, 3), 90, np.uint8)
    first, second = (visualizer.draw_instance_predictions(frame, instances_of(2)) for _ in range(2))
    assert (first.get_image()[54, 80] != 90).any() and (first.get_image()[60, 50] == 90).all()
    assert (first.get_image() == second.get_image()).all()

"""Augmented samples to look at, for ``pbformer inspect --augmented``."""

from collections.abc import Iterator

import numpy as np

from ..data import TrainingMapper
from ..data.datasets import to_record
from ..images import Pixels
from ..labels import Label, LabelledImage
from .configs import load_config


def augmented_samples(
    images: list[LabelledImage], count: int
) -> Iterator[tuple[Pixels, list[Label]]]:
    """Crops of these photos as the fast recipe makes them, the same ones each time."""
    mapper = TrainingMapper(load_config("fast/mobile.yaml", ["INPUT.CROPS.SYNTHETIC", 0.0]))
    rng = np.random.default_rng(0)
    for index in np.resize(rng.permutation(len(images)), count):
        crop = mapper.augment(to_record(images[index]), int(rng.choice(mapper.sizes)), rng)
        yield crop.photo.rgb, crop.texts.labels()

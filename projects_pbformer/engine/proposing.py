"""The first stage's candidates on the training photos, from which the second look learns."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from detectron2.utils import comm
from torch import Tensor

from .. import legacy
from ..data.datasets import Record
from ..data.scene import Scene
from ..geometry import Points
from ..geometry.rails import RAIL_POINTS
from ..images.mipmap import Mipmap
from ..runtime.backends.network import Network
from ..runtime.detection.proposals import Candidates
from ..runtime.detection.suppression import overlaps, suppress_overlaps
from ..runtime.effort import EFFORTS
from ..runtime.pipeline import Pipeline

# A page takes as long as ten photos, and few of its candidates are wrong.
_LABELS_PER_SOURCE = 20_000
_EFFORT = replace(EFFORTS["normal"], least_score=0.03, least_peak=0.12)
_PEAK_SCALE = 1 / 3  # a peak of the line map is about as sure as a word with this much of its score
_LIKELY, _FAINT = 0.1, 0.2  # scores
_REPEATS = 3

Proposals = dict[tuple[str, int | None], Tensor]
"""The rails on each file's page, in a form that a checkpoint can hold."""


def find_proposals(network: Network, records: list[Record], seconds: float = math.inf) -> Proposals:
    """On as many photos as there is time for."""
    pipeline = Pipeline(network, 0.0, _EFFORT)
    deadline, found = time.monotonic() + seconds, {}
    for record in list(_sample(records))[comm.get_rank() :: comm.get_world_size()]:
        if time.monotonic() < deadline:
            found[_key(record)] = torch.tensor(_to_learn_on(pipeline, record)).float()
    return {key: rails for part in comm.all_gather(found) for key, rails in part.items()}


def with_proposals(records: list[Record], proposals: Proposals) -> list[Record]:
    return [
        record | {"proposals": proposals[key].double().numpy()}
        if (key := _key(record)) in proposals
        else record
        for record in records
    ]


def _key(record: Record) -> tuple[str, int | None]:
    return record["file_name"], record.get("page")


def _sample(records: list[Record]) -> Iterator[Record]:
    """In a random order, so that every source gets some."""
    labels = Counter[int]()
    for index in np.random.default_rng(0).permutation(len(records)):
        record, source = records[index], records[index].get("source", 0)
        if labels[source] < _LABELS_PER_SOURCE:
            labels[source] += len(record.get("annotations", ()))
            yield record


def _to_learn_on(pipeline: Pipeline, record: Record) -> Points:
    """The likely candidates, and several times over the faint ones that lie on no label.

    Those are the best examples of what isn't text. A sure one is more often text without a label.
    """
    scene = Scene.of_record(record)
    found = _on_mirror_image(pipeline, scene.photo)
    faint = found[found.scores < _FAINT]
    faint = _apart_from(faint, scene.texts.rails(), 0.0)
    faint = faint[suppress_overlaps(faint.rails, faint.scores)]
    return np.concatenate([found.rails[found.scores >= _LIKELY], *[faint.rails] * _REPEATS])


def _on_mirror_image(pipeline: Pipeline, photo: Mipmap) -> Candidates:
    """The first stage knows its training photos too well to make its typical mistakes on them."""
    mirrored = Mipmap(np.ascontiguousarray(photo.rgb[:, ::-1]))
    if pipeline.network.settings.is_legacy:
        old = legacy.candidates(pipeline, mirrored)
        found = Candidates(old.rails, old.scores)
    else:
        words, peaks = pipeline.candidates(mirrored)
        spots = peaks.arcs.rails(np.linspace(-0.5, 0.5, RAIL_POINTS))
        # Most peaks lie on some candidate, and would crowd out the mistakes.
        others = _apart_from(Candidates(spots, _PEAK_SCALE * peaks.scores), words.rails, 0.5)
        found = Candidates.join([words, others])
    return replace(found, rails=found.rails[:, :, ::-1] * (-1, 1) + (photo.size[0], 0))


def _apart_from(candidates: Candidates, rails: Points, most_shared: float) -> Candidates:
    pairs, shared, _ = overlaps(candidates.rails, rails)
    return candidates[~np.isin(np.arange(len(candidates)), pairs[shared > most_shared, 0])]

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
from ..data.datasets import Record, read_record
from ..geometry import Points
from ..geometry.rails import RAIL_POINTS
from ..images.mipmap import Mipmap
from ..runtime.backends.network import Network
from ..runtime.detection.proposals import Candidates
from ..runtime.detection.suppression import overlaps
from ..runtime.detection.tracing import Seeds
from ..runtime.effort import EFFORTS
from ..runtime.pipeline import Pipeline

# A page takes as long as ten photos, and few of its candidates are wrong.
_LABELS_PER_SOURCE = 20_000

Proposals = dict[tuple[str, int | None], Tensor]
"""The rails on each file's page, in a form that a checkpoint can hold."""


def find_proposals(network: Network, records: list[Record], seconds: float = math.inf) -> Proposals:
    """On as many photos as there is time for."""
    pipeline = Pipeline(network, 0.0, replace(EFFORTS["normal"], least_score=0.1))
    deadline, found = time.monotonic() + seconds, {}
    for record in list(_sample(records))[comm.get_rank() :: comm.get_world_size()]:
        if time.monotonic() < deadline:
            found[_key(record)] = torch.tensor(_on_mirror_image(pipeline, record)).float()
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


def _on_mirror_image(pipeline: Pipeline, record: Record) -> Points:
    """The first stage knows its training photos too well to make its typical mistakes on them."""
    mirrored = Mipmap(np.ascontiguousarray(read_record(record).rgb[:, ::-1]))
    if pipeline.network.settings.is_legacy:
        rails = legacy.candidates(pipeline, mirrored).rails
    else:
        tiles = pipeline.proposals(mirrored)
        peaks, words = (
            Seeds.join(x.peaks for x in tiles),
            Candidates.join(x.candidates for x in tiles),
        )
        # Most peaks lie on some candidate, and would crowd out the mistakes.
        spots = peaks.arcs.rails(np.linspace(-0.5, 0.5, RAIL_POINTS))
        pairs, shared, _ = overlaps(spots, words.rails)
        rails = np.concatenate([words.rails, np.delete(spots, pairs[shared > 0.5, 0], axis=0)])
    return rails[:, :, ::-1] * (-1, 1) + (mirrored.size[0], 0)

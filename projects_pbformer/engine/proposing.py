"""The first stage's candidates on the training photos, from which the second look learns."""

import math
import time
from dataclasses import replace

import numpy as np
from detectron2.utils import comm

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


def with_proposals(
    network: Network, records: list[Record], seconds: float = math.inf
) -> list[Record]:
    """The records, with ``proposals`` for as many as there is time for."""
    pipeline = Pipeline(network, 0.0, replace(EFFORTS["normal"], least_score=0.1))
    deadline, found = time.monotonic() + seconds, {}
    order = np.random.default_rng(0).permutation(len(records))  # so that every source gets some
    for index in order[comm.get_rank() :: comm.get_world_size()].tolist():
        if time.monotonic() < deadline:
            found[index] = {"proposals": _on_mirror_image(pipeline, records[index])}
    found = {index: more for part in comm.all_gather(found) for index, more in part.items()}
    return [record | found.get(index, {}) for index, record in enumerate(records)]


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

"""A tracer that is always right, so that only the walk is under test."""

import numpy as np

from projects_pbformer.data.columns import true_columns
from projects_pbformer.geometry.rails import RAIL_POINTS
from projects_pbformer.runtime.detection import tracing
from projects_pbformer.runtime.detection.proposals import Candidates
from projects_pbformer.runtime.detection.stitching import stitch
from projects_pbformer.runtime.detection.strips import Column
from projects_pbformer.runtime.detection.words import find_words
from projects_pbformer.runtime.effort import EFFORTS

UNKNOWN = [0, -0.5, 0.5, 0, 0, -0.5, 0.5, 0, 0, 0, 0]
NO_CANDIDATES = Candidates(np.empty((0, 2, RAIL_POINTS, 2)), np.empty(0))


class Oracle:
    """Takes arcs for strips. ``strips`` counts them."""

    def __init__(self, scene):
        self.scene, self.strips = scene, 0

    def trace(self, arcs):
        self.strips += len(arcs)
        truth = true_columns(arcs, self.scene)
        truth = np.where(np.isnan(truth), UNKNOWN, truth)
        ways = np.eye(4)[truth[..., Column.DIRECTION].astype(int)]
        return np.concatenate([truth[..., :-1], ways], axis=-1, dtype=np.float32)

    def stretches(self, arcs, monkeypatch):
        monkeypatch.setattr(tracing, "cut", lambda _, arcs: arcs)
        seeds = tracing.Seeds.at(arcs, np.linspace(1, 0.9, len(arcs)))
        return tracing.trace(self, None, [seeds], EFFORTS["normal"])

    def lines(self, arcs, monkeypatch):
        return find_words(stitch(self.stretches(arcs, monkeypatch)), [NO_CANDIDATES])

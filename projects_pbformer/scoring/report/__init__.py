"""One self-contained HTML page that shows where a detector goes wrong."""

from dataclasses import replace

import jinja2

from ..comparison import Comparison
from ..iou import match
from ..protocols import PROTOCOLS, score
from ..totals import Score
from .charts import commonest_misreadings, curve, recall_by_curvature, recall_by_size
from .photos import worst_photos


def render_report(
    comparison: Comparison, result: Score, truth: str, detections: str, by_line: bool = False
) -> str:
    """The page for a result. ``truth`` and ``detections`` name the files that were scored."""
    pairs = comparison.pairs
    matchings = [match(*pair, result.threshold, result.read) for pair in pairs]
    points = curve(pairs, result)
    best = max(points, key=lambda point: point.f_measure, default=None)
    # A protocol that chooses its own threshold has nothing to choose from without scores.
    protocols = [
        name
        for name, protocol in PROTOCOLS.items()
        if (points or not protocol.thresholds) and (protocol.one_to_one or not result.read)
    ]
    results = [score(pairs, name, result.threshold, result.read) for name in protocols]
    if result.best_threshold:
        results = [replace(each, best_threshold=True) for each in results]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        truth=truth,
        detections=detections,
        comparison=comparison,
        by_line=by_line,
        result=result,
        results=results,
        curve=points,
        best=best,
        by_size=recall_by_size(comparison.images, matchings),
        by_curvature=recall_by_curvature(comparison.images, matchings),
        misreadings=commonest_misreadings(pairs, matchings),
        photos=worst_photos(comparison, matchings),
    )

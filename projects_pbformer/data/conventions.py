"""What a word is on a sign. Labels of photos end one at a hyphen, and labels of pages don't.

Rendered signs follow the photos, or the two would teach opposite things. Lines stay whole.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..geometry.rails import along, locate, measure, to_rings
from ..synth.typography.lettering import Inscription

_HANGUL = "\uac00-\ud7a3"
_BREAK = re.compile(
    r"(?<=\w)[-/)]+(?=\w)"
    r"|(?<=\d{3})\.(?=\d{3})"  # in a telephone number
    rf"|(?<=[{_HANGUL}])(?=\d)|(?<=\d)(?=[{_HANGUL}])"
)
_MARGIN = 0.05  # heights, past a part's ink


def as_on_signs(words: Iterable[Inscription]) -> Iterator[Inscription]:
    for word in words:
        spelled = "".join(letter[0] for letter in word.letters)
        cuts = [index for found in _BREAK.finditer(spelled) for index in found.span()]
        limits = np.reshape([0, *cuts, len(spelled)], (-1, 2)).tolist()
        yield from (_part(word, slice(*pair)) for pair in limits) if cuts else [word]


def _part(word: Inscription, letters: slice) -> Inscription:
    rails, boxes = word.rails, word.boxes[letters]
    u = locate(rails[None], boxes.reshape(1, -1, 2))[0]
    margin = _MARGIN / np.divide(*measure(rails))
    part = along(rails, np.linspace(u.min() - margin, u.max() + margin, rails.shape[1]))
    return Inscription(to_rings(part), "".join(word.letters[letters]), word.letters[letters], boxes)

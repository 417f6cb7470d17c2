"""A dataclass of arrays with a row for each item."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np


class Table:
    """Indexes and joins all its fields at once. A field may be another table."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self, kept: Any) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(
            *(x[0].join(x) if isinstance(x[0], Table) else np.concatenate(x) for x in fields)
        )

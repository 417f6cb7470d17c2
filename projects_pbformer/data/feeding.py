"""Keeping a GPU busy: batches travel in few pieces, and a late one is not waited for."""

import io
import pickle
from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from .datasets import Record

_MOST_STEPS = 5  # for each new batch; more replays than that teach little


@dataclass(frozen=True)
class PackedBatch:
    """A batch whose tensors of each type are joined into one.

    Each tensor that leaves a worker costs a file descriptor, and then a copy to the GPU.
    """

    records: bytes  # a pickle, which refers to its tensors by their places
    tensors: dict[torch.dtype, Tensor]

    @classmethod
    def of(cls, batch: list[Record]) -> Self:
        parts: dict[torch.dtype, list[Tensor]] = defaultdict(list)

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: Any) -> Any:
                if not isinstance(value, Tensor):
                    return None
                start = sum(map(len, parts[value.dtype]))
                parts[value.dtype].append(value.flatten())
                return value.dtype, start, value.shape

        Pickler(records := io.BytesIO()).dump(batch)
        return cls(records.getvalue(), {dtype: torch.cat(some) for dtype, some in parts.items()})

    def unpack(self) -> list[Record]:
        tensors = self.tensors

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, place: Any) -> Tensor:
                dtype, start, shape = place
                return tensors[dtype][start : start + shape.numel()].view(shape)

        return Unpickler(io.BytesIO(self.records)).load()

    @property
    def nbytes(self) -> int:
        return sum(tensor.nbytes for tensor in self.tensors.values())

    def pin_memory(self) -> Self:
        return replace(self, tensors={key: x.pin_memory() for key, x in self.tensors.items()})

    def copied_to(self, device: str) -> Self:
        tensors = {k: x.to(device, non_blocking=True, copy=True) for k, x in self.tensors.items()}
        return replace(self, tensors=tensors)


def with_replays(
    batches: Iterator[PackedBatch], room: float, rng: np.random.Generator
) -> Generator[PackedBatch]:
    """Each new batch if it is ready, and otherwise one of the latest that fit in ``room`` bytes."""
    yield (batch := next(batches))  # workers are forked by this thread, and not by the other
    kept, room, new = deque([batch]), room - batch.nbytes, 1
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, batches)
        for step in count(1):
            if coming.done() or step >= _MOST_STEPS * new:
                kept.append(batch := coming.result())
                coming, room, new = thread.submit(next, batches), room - batch.nbytes, new + 1
                while room < 0 and len(kept) > 1:
                    room += kept.popleft().nbytes
                yield batch
            else:
                yield kept[rng.integers(len(kept))]

"""Data loaders."""

import os
import signal
import traceback
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice

import numpy as np
from detectron2.config import CfgNode
from detectron2.utils import comm
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..errors import UserError
from .datasets import Record
from .feeding import PackedBatch, with_replays
from .mapper import TrainingMapper, whole_photo
from .strips import strip_inputs
from .tracing import tracer_inputs

_STRIPS_PER_SCENE = 10


class Batches(IterableDataset):
    """Endless batches of strips, and of crops of one size. Each process and worker has its own."""

    def __init__(self, cfg: CfgNode, records: list[Record], seed: list[int]) -> None:
        self.mapper = TrainingMapper(cfg)
        self.crops = _share(cfg, "IMS_PER_BATCH")
        self.strips = _share(cfg, "STRIPS_PER_BATCH") if cfg.MODEL.SECOND_LOOK.NAME else 0
        if not self.crops + self.strips:
            raise UserError("SOLVER.IMS_PER_BATCH is 0, and there is no second look to train")
        self.records = records or [{}]  # a run on synthetic images alone has no photos
        self.sampler = tracer_inputs if cfg.MODEL.SECOND_LOOK.NAME == "LineTracer" else strip_inputs
        self.weights = cfg.DATASETS.WEIGHTS
        self.seed = seed

    def __iter__(self) -> Iterator[PackedBatch | Exception]:
        worker = get_worker_info()
        # A signal to the whole group is the trainer's to handle: it needs one more batch.
        if worker:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            os.nice(5)  # the trainer's own thread is what keeps a GPU busy
        rng = np.random.default_rng([*self.seed, worker.id if worker else 0])
        records = self._draw(rng)
        while True:
            try:
                yield PackedBatch.of([*self._crops(records, rng), *self._strips(records, rng)])
            except UserError as error:  # a worker would wrap it in its whole traceback
                yield error
            except Exception:
                if not worker:
                    raise
                # If torch raised it, its traceback would keep the workers alive. They ignore the
                # SIGTERM with which Python ends them, so the program would never exit.
                yield RuntimeError(f"in a loader's worker:\n{traceback.format_exc()}")

    def _crops(self, records: Iterator[Record], rng: np.random.Generator) -> Iterator[Record]:
        size = int(rng.choice(self.mapper.sizes))
        count = self.crops and max(1, round(self.crops * (self.mapper.sizes[0] / size) ** 2))
        return (self.mapper(record, size, rng) for record in islice(records, count))

    def _strips(self, records: Iterator[Record], rng: np.random.Generator) -> Iterator[Record]:
        wanted = self.strips
        while wanted:
            scene = self.mapper.scenes(next(records), rng)
            inputs = self.sampler(scene, min(wanted, _STRIPS_PER_SCENE), rng)
            wanted -= len(inputs["strips"])
            yield inputs

    def _draw(self, rng: np.random.Generator) -> Iterator[Record]:
        """Each source by its weight, and its photos in a new order each time round."""
        sources: dict[int, list[Record]] = defaultdict(list)
        for record in self.records:
            sources[record.get("source", 0) if self.weights else 0].append(record)
        streams = [_shuffled(records, rng) for records in sources.values()]
        weights = np.array([self.weights[index] if self.weights else 1 for index in sources])
        while True:
            yield next(streams[rng.choice(len(streams), p=weights / weights.sum())])


def _shuffled(records: list[Record], rng: np.random.Generator) -> Iterator[Record]:
    while True:
        yield from (records[index] for index in rng.permutation(len(records)))


def _share(cfg: CfgNode, key: str) -> int:
    share, rest = divmod(cfg.SOLVER[key], comm.get_world_size())
    if rest:
        raise UserError(
            f"SOLVER.{key} is {cfg.SOLVER[key]}, which doesn't divide among "
            f"{comm.get_world_size()} processes"
        )
    return share


def build_train_loader(
    cfg: CfgNode, records: list[Record], seed: list[int]
) -> Generator[list[Record]]:
    """This process's share of each batch of ``SOLVER.IMS_PER_BATCH``. Close it after use."""
    seed = [*seed, comm.get_rank()]
    batches, workers = Batches(cfg, records, seed), cfg.DATALOADER.NUM_WORKERS
    if workers:
        batches.mapper.scenes.fill_cache(records)
    pin = cfg.MODEL.DEVICE.startswith("cuda")
    loader = DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=pin)
    packed = _on_device(loader, cfg.MODEL.DEVICE)
    if room := cfg.DATALOADER.REPLAY_MB * 1e6:
        packed = with_replays(packed, room, np.random.default_rng(seed))
    return _unpacked(packed)


def build_test_loader(records: list[Record]) -> DataLoader:
    """This process's share of the photos, one at a time. No photo is seen twice."""
    share = records[comm.get_rank() :: comm.get_world_size()]
    return DataLoader(share, collate_fn=lambda batch: [whole_photo(r) for r in batch])  # type: ignore[arg-type]


def _on_device(loader: DataLoader, device: str) -> Generator[PackedBatch]:
    for batch in loader:
        if isinstance(batch, Exception):
            raise batch
        yield batch.copied_to(device)


def _unpacked(batches: Generator[PackedBatch]) -> Generator[list[Record]]:
    with closing(batches):
        yield from (batch.unpack() for batch in batches)

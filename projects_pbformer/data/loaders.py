"""Data loaders."""

import signal
from collections.abc import Generator, Iterator

import numpy as np
from detectron2.config import CfgNode
from detectron2.utils import comm
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from ..errors import UserError
from .datasets import Record
from .mapper import EvaluationMapper, TrainingMapper


class Batches(IterableDataset):
    """Endless batches, each of one crop size. Every process and worker draws its own."""

    def __init__(
        self, records: list[Record], mapper: TrainingMapper, batch_size: int, seed: list[int]
    ) -> None:
        self.records = records or [{}]  # a run on synthetic images alone has no photos
        self.mapper = mapper
        self.batch_size = batch_size
        self.seed = seed

    def __iter__(self) -> Iterator[list[Record] | UserError]:
        worker = get_worker_info()
        if (
            worker
        ):  # a signal to the whole group is the trainer's to handle: it needs one more batch
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        rng = np.random.default_rng([*self.seed, worker.id if worker else 0])
        waiting: list[int] = []
        while True:
            size = int(rng.choice(self.mapper.sizes))
            count = max(1, round(self.batch_size * (self.mapper.sizes[0] / size) ** 2))
            while len(waiting) < count:
                waiting += rng.permutation(len(self.records)).tolist()
            chosen, waiting = waiting[:count], waiting[count:]
            try:
                yield [self.mapper(self.records[index], size, rng) for index in chosen]
            except UserError as error:  # a worker would wrap it in its whole traceback
                yield error


def build_train_loader(
    cfg: CfgNode, records: list[Record], seed: list[int]
) -> Generator[list[Record], None, None]:
    """This process's share of each batch of ``SOLVER.IMS_PER_BATCH``. Close it after use."""
    batch_size, rest = divmod(cfg.SOLVER.IMS_PER_BATCH, comm.get_world_size())
    if rest or not batch_size:
        raise UserError(
            f"SOLVER.IMS_PER_BATCH is {cfg.SOLVER.IMS_PER_BATCH}, which doesn't divide among "
            f"{comm.get_world_size()} processes"
        )
    batches = Batches(records, TrainingMapper(cfg), batch_size, [*seed, comm.get_rank()])
    workers, pin = cfg.DATALOADER.NUM_WORKERS, cfg.MODEL.DEVICE.startswith("cuda")
    return _unwrap(DataLoader(batches, batch_size=None, num_workers=workers, pin_memory=pin))


def build_test_loader(cfg: CfgNode, records: list[Record]) -> DataLoader:
    """This process's share of the photos, one at a time. No photo is seen twice."""
    share = records[comm.get_rank() :: comm.get_world_size()]
    mapper = EvaluationMapper(cfg)
    return DataLoader(share, collate_fn=lambda batch: [mapper(r) for r in batch])  # type: ignore[arg-type]


def _unwrap(loader: DataLoader) -> Generator[list[Record], None, None]:
    for batch in loader:
        if isinstance(batch, UserError):
            raise batch
        yield batch

"""Several processes, started by ``torchrun`` or by Detectron2's ``--num-gpus``."""

import gc
import os
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from detectron2.utils import comm
from torch import Tensor, distributed, nn
from torch.multiprocessing import ProcessRaisedException
from torch.nn.parallel import DistributedDataParallel

from ..errors import Interrupted, UserError


def under_torchrun() -> bool:
    return int(os.getenv("WORLD_SIZE", "1")) > 1 and "LOCAL_RANK" in os.environ


@contextmanager
def torchrun_group(on_gpus: bool) -> Iterator[None]:
    """Join the processes that ``torchrun`` started. Detectron2's ``launch`` insists on CUDA."""
    if on_gpus:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if on_gpus else "gloo")
    try:
        yield
        comm.synchronize()  # or a process could leave while another still reads from it
    finally:
        distributed.destroy_process_group()
        # The group's threads end only with its last reference. One that frees a tensor while Python
        # is exiting aborts the process.
        comm._get_global_gloo_group.cache_clear()
        gc.collect()


@contextmanager
def errors_of_children() -> Iterator[None]:
    """Raise a spawned process's one-line error as itself. torch passes on only its traceback."""
    try:
        yield
    except ProcessRaisedException as error:
        last_line = str(error).rstrip().rpartition("\n")[2]
        match = re.fullmatch(rf"{UserError.__module__}\.(UserError|Interrupted): (.*)", last_line)
        if not match:
            raise
        if match[1] == "Interrupted":
            raise Interrupted(signal.SIGTERM, match[2]) from None
        raise UserError(match[2]) from None


def parallel(model: nn.Module) -> nn.Module:
    """The model, averaging its gradients with the other processes if there are any."""
    if comm.get_world_size() == 1:
        return model
    return DistributedDataParallel(model, broadcast_buffers=False)


def sum_over_processes(tensors: list[Tensor]) -> list[Tensor]:
    """Add up each tensor's versions, in one exchange."""
    if comm.get_world_size() == 1 or not tensors:
        return tensors
    together = torch.cat([tensor.flatten() for tensor in tensors])
    distributed.all_reduce(together)
    parts = together.split([tensor.numel() for tensor in tensors])
    return [part.view(tensor.shape) for part, tensor in zip(parts, tensors, strict=True)]


def synchronise_statistics(model: nn.Module) -> None:
    """Average BatchNorm's running statistics, which each process gathers on its own."""
    statistics = [buffer for name, buffer in model.named_buffers() if ".running_" in name]
    for buffer, total in zip(statistics, sum_over_processes(statistics), strict=True):
        buffer.copy_(total / comm.get_world_size())

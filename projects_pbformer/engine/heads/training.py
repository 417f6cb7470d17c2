"""The loop that trains a head or the router.

The trunk takes ten times as long as a step of the head, so each strip's features are kept for a
while and learned from several times.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from ...modeling.kernels import has_bf16
from ..solver import Optimizer
from .network import ColumnClassifier

_BATCH = 3072  # columns: about 30 lines
_REMEMBERED = 4000  # strips, which take about 1 GB
_WARMUP, _DECAY = 50, 0.6  # steps, and the share of the run in which the rate falls
_WEIGHT_DECAY = 0.05
_DROPOUT = 0.15  # of the channels, along a whole strip, so that it is new each time that it is seen


@dataclass(frozen=True, eq=False)
class Example:
    """
    Attributes:
        features: (T, FEATURES), in bf16.
        target: A head's (L,) labels, or the router's (T, classes) of those that would be right.
    """

    features: Tensor
    target: Tensor


Loss = Callable[[Tensor, Sequence[Example]], Tensor]
"""From the (T, classes) log-probabilities of these strips, end to end."""


def ctc_loss(answers: Tensor, batch: Sequence[Example]) -> Tensor:
    lengths = torch.tensor([len(example.features) for example in batch])
    counts = torch.tensor([len(example.target) for example in batch])
    columns = torch.arange(int(lengths.max()))[:, None] + lengths.cumsum(0) - lengths  # (T, strips)
    padded = F.embedding(columns.clamp(max=len(answers) - 1), answers)
    labels = torch.cat([example.target for example in batch])
    total = F.ctc_loss(padded, labels, lengths, counts, reduction="sum", zero_infinity=True)
    return total / counts.sum().clamp(min=1)


def column_loss(answers: Tensor, batch: Sequence[Example]) -> Tensor:
    allowed = torch.cat([example.target for example in batch])
    return -answers.masked_fill(~allowed, -math.inf).logsumexp(dim=1).mean()


def train(
    network: ColumnClassifier,
    examples: Iterator[Example],
    loss_of: Loss,
    progress: Callable[[int], float],
    rate: float,
    reuse: float,
    rng: Generator,
) -> Iterator[float]:
    """Yield each step's loss, until ``progress`` of the step's number reaches 1.

    Args:
        reuse: How many times a strip is learned from, on average.
    """
    optimizer, bf16 = _optimizer(network), has_bf16("cpu")
    memory: deque[Example] = deque(maxlen=_REMEMBERED)
    step, credit = 0, -2.0 * _BATCH
    while (done := progress(step)) < 1:
        credit -= _BATCH / reuse
        while credit < 0:
            memory.append(next(examples))
            credit += len(memory[-1].features)
        features, inside, batch = _packed(memory, max(network.dilations), rng)
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            logits = network(features if bf16 else features.float(), inside)
        loss = loss_of(logits[inside[:, 0]].float().log_softmax(dim=1), batch)

        step += 1
        for group in optimizer.param_groups:
            group["lr"] = rate * min(step / _WARMUP, 1, (1 - done) / _DECAY)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        yield loss.item()


def _packed(
    memory: Sequence[Example], gap: int, rng: Generator
) -> tuple[Tensor, Tensor, list[Example]]:
    """Random strips end to end, in a batch of one size, since each new size takes new kernels."""
    drawn = [memory[index] for index in rng.integers(len(memory), size=_BATCH // 16)]
    size = max(_BATCH, len(drawn[0].features))
    features = drawn[0].features.new_zeros(size, drawn[0].features.shape[1])
    inside, batch, start = np.zeros((size, 1), bool), [], 0
    for example in drawn:
        if (end := start + len(example.features)) > size:
            break
        kept = (rng.random(features.shape[1]) > _DROPOUT) / (1 - _DROPOUT)
        features[start:end] = example.features * features.new_tensor(kept)
        inside[start:end] = True
        batch.append(example)
        start = end + gap
    return features, torch.from_numpy(inside), batch


def _optimizer(network: ColumnClassifier) -> Optimizer:
    hidden = [x for x in network.parameters() if x.dim() > 1 and x is not network.classify.weight]
    rest = [x for x in network.parameters() if not any(x is weight for weight in hidden)]
    groups = [
        {"params": hidden, "muon": True, "weight_decay": _WEIGHT_DECAY},
        {"params": rest, "muon": False, "weight_decay": 0.0},
    ]
    return Optimizer(groups, foreach=True)

"""The optimiser, its schedule, and the running average of the weights."""

import math
from collections import defaultdict
from copy import deepcopy
from typing import Any

import torch
from detectron2.config import CfgNode
from detectron2.utils import comm
from torch import Tensor, nn

from ..errors import UserError
from ..modeling import PBFormer
from ..modeling.layers import Output
from .distributed import sum_over_processes


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring singular values near 1, by Muon's Newton-Schulz iteration (Jordan, 2024).

    Each step multiplies the (B, M, N) matrices by a polynomial of their Gram matrices, so only
    those small ones are iterated.
    """
    tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if tall else matrices) / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)

    def polynomial(gram: Tensor) -> Tensor:
        step = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        step.diagonal(dim1=1, dim2=2).add_(3.4445)
        return step

    total = step = polynomial(gram := x @ x.mT)
    for _ in range(4):
        step = polynomial(gram := step @ gram @ step)
        total = step @ total
    return (total @ x).mT if tall else total @ x


class Optimizer(torch.optim.AdamW):
    """AdamW, except that groups marked ``muon`` step along their orthogonalised momentum.

    ``torch.optim.Muon`` takes no convolutions, and works in bf16, which most CPUs only emulate.
    """

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            if group["muon"]:
                self._muon_step(group)
        super().step()

    def _muon_step(self, group: dict[str, Any]) -> None:
        weights = group["params"]
        for weight in weights:
            if not self.state[weight]:
                self.state[weight] = {"momentum": torch.zeros_like(weight), "step": torch.zeros(())}
        momenta, gradients = [self.state[w]["momentum"] for w in weights], [w.grad for w in weights]
        torch._foreach_lerp_(momenta, gradients, 0.1)
        torch._foreach_lerp_(gradients, momenta, 0.9)
        torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
        torch._foreach_add_(weights, _orthogonalised(gradients), alpha=-group["lr"])
        for weight in weights:
            weight.grad = None  # so that AdamW passes it over


def _orthogonalised(gradients: list[Tensor]) -> list[Tensor]:
    """Updates as large as AdamW's.

    A GPU needs those of one shape together, and a CPU needs each process to take a share.
    """
    own = defaultdict(list)
    updates: dict[int, Tensor] = {}
    for index in range(comm.get_rank(), len(gradients), comm.get_world_size()):
        own[gradients[index].shape].append(index)
    for shape, indices in own.items():
        matrices = torch.stack([gradients[index] for index in indices]).flatten(2)
        scaled = orthogonalise(matrices) * (0.2 * math.sqrt(max(matrices.shape[1:])))
        updates |= zip(indices, scaled.reshape(-1, *shape), strict=True)
    return sum_over_processes(
        [updates[i] if i in updates else torch.zeros_like(g) for i, g in enumerate(gradients)]
    )


def build_optimizer(cfg: CfgNode, model: PBFormer) -> Optimizer:
    if cfg.SOLVER.OPTIMIZER not in ("AdamW", "Muon"):
        raise UserError(f"SOLVER.OPTIMIZER is {cfg.SOLVER.OPTIMIZER!r}, not AdamW or Muon")
    groups = defaultdict(list)
    for name, module in model.named_modules():
        dense = isinstance(module, nn.Linear | nn.Conv2d) and not isinstance(module, Output)
        for weight in module.parameters(recurse=False):
            matrix = weight.dim() > 1
            muon = cfg.SOLVER.OPTIMIZER == "Muon" and dense and matrix and weight.shape[1] > 3
            if weight.requires_grad:
                groups[name.startswith("backbone.trunk"), matrix, muon].append(weight)
    return Optimizer(
        [
            {"params": weights, "trunk": trunk, "decays": matrix, "muon": muon}
            for (trunk, matrix, muon), weights in groups.items()
        ],
        foreach=True,
    )


def set_rates(optimizer: Optimizer, cfg: CfgNode, iteration: int, progress: float) -> float:
    """Set the rates from the config alone, so that it wins over whatever a checkpoint restored.

    Args:
        progress: How much of the run is done, from 0 to 1, by steps or by the clock.
    """
    solver = cfg.SOLVER
    match solver.LR_SCHEDULER_NAME:
        case "WarmupMultiStepLR":
            passed = sum(progress >= step / solver.MAX_ITER for step in solver.STEPS)
            rate = solver.BASE_LR * solver.GAMMA**passed
        case "WarmupCosineLR":
            rate = solver.BASE_LR * (1 + math.cos(math.pi * progress)) / 2
        case "WarmupLinearLR":
            left, share = 1 - progress, solver.DECAY_SHARE
            rate = solver.BASE_LR * (left / share if left < share else 1)
        case unknown:
            raise UserError(f"SOLVER.LR_SCHEDULER_NAME is {unknown!r}, which isn't a schedule")
    if iteration < solver.WARMUP_ITERS:
        rate *= solver.WARMUP_FACTOR + (1 - solver.WARMUP_FACTOR) * iteration / solver.WARMUP_ITERS
    for group in optimizer.param_groups:
        group["lr"] = rate * (solver.TRUNK_LR_FACTOR if group["trunk"] else 1)
        group["weight_decay"] = solver.WEIGHT_DECAY * group["decays"]
    return rate


class AveragedWeights:
    """A copy of a model that follows it slowly. With a decay of 0 it follows at once."""

    def __init__(self, model: PBFormer, decay: float) -> None:
        self.model = deepcopy(model).eval().requires_grad_(False)
        self.decay = decay
        self._ours, self._theirs = (
            [value for value in m.state_dict().values() if value.is_floating_point()]
            for m in (self.model, model)
        )

    def update(self, iteration: int) -> None:
        decay = min(self.decay, iteration / (iteration + 10))  # forget the random start quickly
        torch._foreach_lerp_(self._ours, self._theirs, 1 - decay)

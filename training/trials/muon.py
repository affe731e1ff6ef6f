"""The Muon optimiser (Jordan et al. 2024). PyTorch's works in half precision, which is slow on many processors."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _DECAY = 0.9, 0.1


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: list[Any], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})
        self.velocities = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        rate = self.param_groups[0]["lr"]
        by_shape = defaultdict(list)
        for matrix, velocity in self.velocities.items():
            if matrix.grad is not None:
                update = matrix.grad.lerp(velocity.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
                wide = (matrix, update) if len(matrix) <= matrix.shape[1] else (matrix.T, update.T)
                by_shape[wide[0].shape].append(wide)
        for shape, pairs in by_shape.items():
            updates = _orthogonalised(torch.stack([update for _, update in pairs]))
            for (matrix, _), update in zip(pairs, updates, strict=True):
                # This scale gives steps of the size of AdamW's, so that one rate serves both.
                matrix.mul_(1 - rate * _DECAY).sub_(update, alpha=0.2 * rate * shape[1] ** 0.5)


def _orthogonalised(updates: Tensor) -> Tensor:
    """Three Newton-Schulz steps."""
    updates = updates / updates.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(3):
        gram = updates @ updates.mT
        updates = torch.baddbmm(
            updates, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), updates, beta=3.4445
        )
    return updates

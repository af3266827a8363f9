"""The controller: one linear layer, and what its outputs mean to a game."""

import math

import numpy as np
import torch
from gymnasium.spaces import Box
from torch import Tensor
from torch.nn.functional import one_hot

from arena.contracts import Array, Spaces
from arena_torch.agents import count_actions
from arena_world_models.model.memory import Outlook, State
from arena_world_models.settings import Settings


def features(settings: Settings, latents: Tensor, state: State) -> Tensor:
    """z, z+h or z+h+c, and then a 1 for the bias."""
    remembered = state[: settings.inputs.count("+")]
    return torch.cat([latents, *remembered, torch.ones_like(latents[..., :1])], -1)


class Actions:
    """Actions as codes, which the memory reads: one-hot, or continuous with 0 as idle."""

    def __init__(self, spaces: Spaces, device: str | torch.device = "cpu") -> None:
        self._box = box = spaces.action if isinstance(spaces.action, Box) else None
        self._device = device
        self.size = math.prod(box.shape) if box else count_actions(spaces, "world-models")
        if box:
            self._idle = spaces.idle_action
            reach = np.maximum(box.high - self._idle, self._idle - box.low)
            self._reach = np.where(np.isfinite(reach) & (reach > 0), reach, 1)
            self._bounds = self.encode(np.stack([box.low, box.high]))

    def choose(self, outputs: Tensor) -> Tensor:
        """From a controller's outputs. Normal noise in their place gives random actions."""
        if self._box:
            return outputs.tanh().clamp(*self._bounds)
        return torch.zeros_like(outputs).scatter_(-1, outputs.argmax(-1, keepdim=True), 1.0)

    def best_return(self, outlook: Outlook) -> Tensor:
        return outlook.taking(self.choose(outlook.advantages))

    def preferences(self, outlook: Outlook) -> Tensor:
        """Its advantages, less any part that all actions have in common."""
        advantages = outlook.advantages
        return advantages if self._box else advantages - advantages.mean(-1, keepdim=True)

    def encode(self, actions: Array) -> Tensor:
        if not self._box:
            return one_hot(torch.tensor(actions, device=self._device).long(), self.size).float()
        codes = ((actions - self._idle) / self._reach).astype(np.float32)
        batch = actions.shape[: actions.ndim - len(self._box.shape)]
        return torch.tensor(codes.reshape(*batch, self.size), device=self._device)

    def decode(self, codes: Tensor) -> Array:
        if not (box := self._box):
            return codes.argmax(-1).cpu().numpy()
        actions = self._idle + codes.cpu().numpy().reshape(-1, *box.shape) * self._reach
        return np.asarray(actions.astype(box.dtype).clip(box.low, box.high))

"""The three parts together, and how they play."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from arena.contracts import Array, Arrays, Policy, Spaces
from arena_torch.agents import seeded
from arena_torch.arrays import restore
from arena_torch.devices import tuned
from arena_world_models.model.controller import Actions, features
from arena_world_models.model.memory import Memory, State
from arena_world_models.model.vision import Vision
from arena_world_models.settings import Settings


class WorldModel(nn.Module):
    controller: Tensor
    """`(actions, features + 1)`."""

    def __init__(
        self, settings: Settings, spaces: Spaces, seed: int = 0, device: str = "cpu"
    ) -> None:
        super().__init__()
        self.settings, self.device, self.actions = settings, device, Actions(spaces, device)
        with seeded(seed):
            self.vision = Vision(settings, self.actions.size)
            self.memory = Memory(settings, self.actions.size)
        self.register_buffer("controller", torch.zeros(self.actions.size, settings.features + 1))
        self.to(device)

    def take(self, weights: Arrays, parts: tuple[str, ...] = ("",)) -> WorldModel:
        """Fill the tensors whose names start with one of `parts`."""
        own = {name: each for name, each in self.state_dict().items() if name.startswith(parts)}
        restore(own, only(parts, weights), exactly=True)
        return self

    def tensor(self, array: Array) -> Tensor:
        return torch.tensor(array, device=self.device)


def only(parts: tuple[str, ...], weights: Arrays) -> Arrays:
    return {name: each for name, each in weights.items() if name.startswith(parts)}


class Player(Policy):
    PARTS = ("vision.mean", "vision.encoder", "vision.posterior", "memory.lstm")
    """What it needs of a model, besides a controller."""

    def __init__(self, model: WorldModel) -> None:
        self.model = model
        self.controllers = model.controller
        """One for all games, or one for each."""
        self._state = model.memory.blank(0)

    def restart(self, games: Array, levels: Sequence[str] = ()) -> None:
        if len(games) != len(self._state.h):
            self._state = self.model.memory.blank(len(games))
        fresh = self.model.tensor(games)[:, None]
        self._state = State(*(each.masked_fill(fresh, 0) for each in self._state))

    def act(self, observations: Array) -> Array:
        with tuned(self.model.device, threads=1):
            return self.take(self.choose(observations))

    @torch.no_grad()
    def choose(self, observations: Array) -> Tensor:
        """The codes of the actions that it would take."""
        model = self.model
        self._latents, _ = model.vision.encode(model.tensor(observations[:, -1]))
        inputs = features(model.settings, self._latents, self._state)
        return model.actions.choose((self.controllers * inputs[:, None]).sum(2))

    @torch.no_grad()
    def take(self, codes: Tensor) -> Array:
        """Remember that these were taken, and give them as the game takes them."""
        if self.model.settings.inputs != "z":
            self._state = self.model.memory.step(self._latents, codes, self._state)
        return self.model.actions.decode(codes)

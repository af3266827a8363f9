"""Agents that learn nothing."""

import copy
from collections.abc import Generator
from typing import Any

import numpy as np

from arena.contracts import Agent, Array, Arrays, Context, Metrics, Policy, Snapshot, Spaces, View
from arena.errors import UsageError


class Blind(Agent):
    """Plays its policy, and learns nothing."""

    def __init__(self, settings: Any, context: Context) -> None:
        super().__init__(settings, context)
        self._policy = self.policy(settings, context.spaces, {}, seed=context.seed, device="cpu")

    @classmethod
    def view(cls, settings: Any) -> View:
        return View(size=(1, 1), colour=False)

    def train(self) -> Generator[Metrics]:
        games = self.context.open()
        observations = games.reset()
        while True:
            games.send(self._policy.act(observations))
            observations = games.recv().observations
            yield {}

    def save(self) -> Snapshot:
        return Snapshot()

    def load(self, snapshot: Snapshot) -> None:
        pass


class RandomPolicy(Policy):
    def __init__(self, spaces: Spaces, seed: int) -> None:
        self.space = copy.deepcopy(spaces.action)
        self.space.seed(seed)

    def act(self, observations: Array) -> Array:
        return np.array([self.space.sample() for _ in observations])


class Random(Blind):
    _policy: RandomPolicy

    def save(self) -> Snapshot:
        return Snapshot(values={"random": self._policy.space.np_random.bit_generator.state})

    def load(self, snapshot: Snapshot) -> None:
        self._policy.space.np_random.bit_generator.state = snapshot.values["random"]

    @classmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        return RandomPolicy(spaces, seed)


class IdlePolicy(Policy):
    def __init__(self, spaces: Spaces) -> None:
        self._action = spaces.idle_action
        if self._action is None:
            raise UsageError(
                f"The agent idle needs an action that presses nothing, among {spaces.action_names}."
            )

    def act(self, observations: Array) -> Array:
        return np.array([self._action] * len(observations))


class Idle(Blind):
    @classmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        return IdlePolicy(spaces)

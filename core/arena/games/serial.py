"""A batch of ordinary Gymnasium environments, stepped in turn in this process."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.wrappers import RepeatAction, StickyAction

from arena.contracts import Array, Setup, Tick, Variables, View
from arena.errors import UsageError
from arena.games.frames import fit, is_picture


class SerialEmulators:
    def __init__(self, envs: list[gymnasium.Env[Any, Any]], setup: Setup, view: View) -> None:
        space = envs[0].observation_space
        if not isinstance(space, Box):
            raise UsageError(f"{setup.game.name} must show pictures or vectors, not {space}.")
        if setup.settings.sticky:
            envs = [StickyAction(env, setup.settings.sticky) for env in envs]
        self._envs = [RepeatAction(env, setup.settings.skip) for env in envs]
        self._view = view if is_picture(space) else None
        self._has_winner = setup.game.has_winner
        self._names = setup.game.variables
        self._raw = np.zeros((len(envs), *space.shape), space.dtype)
        self._infos: list[dict[str, Any]] = [{} for _ in envs]
        self.frame_space = Box(0, 255, self._frames().shape[1:], np.uint8) if self._view else space
        self.action_space = envs[0].action_space

    def reset(
        self, games: Array, seeds: Array | None, levels: Sequence[str]
    ) -> tuple[Array, Variables]:
        for slot in np.flatnonzero(games).tolist():
            self._raw[slot], self._infos[slot] = self._envs[slot].reset(
                seed=None if seeds is None else int(seeds[slot]),
                options={"level": levels[slot]} if levels[slot] else None,
            )
        return self._frames(), self._variables()

    def send(self, actions: Array) -> None:
        self._actions = np.array(actions)

    def recv(self) -> Tick:
        results = [env.step(action) for env, action in zip(self._envs, self._actions, strict=True)]
        observations, rewards, terminated, truncated, infos = zip(*results, strict=True)
        self._raw[:] = observations
        self._infos = list(infos)
        outcomes = [info.get("outcome") if self._has_winner else None for info in infos]
        return Tick(
            frames=self._frames(),
            rewards=np.array(rewards, float),
            terminated=np.array(terminated, bool),
            truncated=np.array(truncated, bool),
            variables=self._variables(),
            outcomes=np.array(outcomes, float),
        )

    def close(self) -> None:
        for env in self._envs:
            env.close()

    def _frames(self) -> Array:
        return fit(self._raw.copy(), self._view) if self._view else self._raw.copy()

    def _variables(self) -> Variables:
        return {name: np.array([info[name] for info in self._infos]) for name in self._names}

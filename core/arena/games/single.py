"""Any game as a standard Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import TimeLimit

from arena.contracts import Array, Variables, View
from arena.errors import choose
from arena.games.frames import is_picture
from arena.games.task import Task


def make(
    env: str,
    *,
    actions: str | None = None,
    settings: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> gymnasium.Env[Array, Any]:
    """One game, with whole colour frames, its own score as the reward and its variables as info.

    It has the frame skip, sticky actions and time limit that `arena run` would give it.
    """
    task = Task.of(env, reward=(), actions=actions, settings=settings)
    game = SingleGame(task, render_mode)
    return TimeLimit(game, task.max_steps) if task.max_steps else game


class SingleGame(gymnasium.Env[Array, Any]):
    """A batch of one, so that it is the very game that agents train on."""

    def __init__(self, task: Task, render_mode: str | None) -> None:
        self._emulators = task.emulators(View(), count=1, threads=1)
        self._levels = task.located.levels
        self._frame: Array | None = None
        self._ended = True
        self.observation_space = self._emulators.frame_space
        self.action_space = self._emulators.action_space
        modes = ["rgb_array"] if is_picture(self._emulators.frame_space) else []
        self.metadata = {"render_modes": modes, "render_fps": task.steps_per_second}
        self.render_mode = render_mode and choose("render mode", render_mode, modes)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        # Seeding can reload the ROM, so later games go on from the first one's seed.
        fresh = seed is not None or self._frame is None
        seeds = self.np_random.integers(2**31, size=1) if fresh else None
        level = str(self.np_random.choice(self._levels or ("",)))
        if options and "level" in options:
            level = choose("level", options["level"], self._levels)
        frames, variables = self._emulators.reset(np.ones(1, bool), seeds, [level])
        self._frame, self._ended = frames[0], False
        return frames[0].copy(), _first(variables)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._ended:
            raise gymnasium.error.ResetNeeded("Call reset() to start a game.")
        if isinstance(self.action_space, gymnasium.spaces.Discrete):
            if action not in self.action_space:
                raise ValueError(f"The action {action!r} is not in {self.action_space}.")
        self._emulators.send(np.array([action]))
        tick = self._emulators.recv()
        terminated, truncated = bool(tick.terminated[0]), bool(tick.truncated[0])
        self._frame, self._ended = tick.frames[0], terminated or truncated
        info = _first(tick.variables)
        if tick.outcomes is not None and not np.isnan(tick.outcomes[0]):
            info["outcome"] = int(tick.outcomes[0])
        return tick.frames[0].copy(), float(tick.rewards[0]), terminated, truncated, info

    def render(self) -> Any:
        return self._frame if self.render_mode else None

    def close(self) -> None:
        self._emulators.close()


def _first(variables: Variables) -> dict[str, Any]:
    return {name: values[0].item() for name, values in variables.items()}

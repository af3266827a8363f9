"""Which environments there are, and what each declares."""

import contextlib
import importlib
import os
from collections.abc import Callable, Iterable, Mapping
from importlib import util
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator
from gymnasium.error import DependencyNotInstalled
from gymnasium.wrappers import AddRenderObservation

from arena.contracts import Backend, Emulators, Game, Setup, View
from arena.errors import UsageError
from arena_gym import cars, doom
from arena_gym.adapters import adapted
from arena_gym.pool import Pool

MAX_FRAMES = 108_000
"""For an environment with no limit of its own, so that every evaluation ends."""
_EXTRA = 'it needs an extra: run `pip install ".[{}]"` in arena\'s checkout.'


class Gym(Backend):
    """The target of a game that is added to it is an `EnvSpec`, or makes an environment."""

    def __init__(self, added: Mapping[str, Callable[[], Any]]) -> None:
        super().__init__(added)
        self._described: dict[str, tuple[EnvSpec, Game]] = {}
        if util.find_spec("vizdoom"):
            importlib.import_module("vizdoom.gymnasium_wrapper")

    def games(self) -> Iterable[str]:
        # ALE registers its games when it is imported. They are the backend atari's.
        registered = (
            name
            for name, spec in gymnasium.registry.items()
            if not str(spec.entry_point).startswith("ale_py.")
        )
        return {*registered, *self.added, doom.TAKE_COVER}

    def obstacle(self, name: str) -> str | None:
        if name == doom.TAKE_COVER and name not in gymnasium.registry:
            return _EXTRA.format("doom")
        entry_point = self._spec(name).entry_point
        try:
            if isinstance(entry_point, str):
                load_env_creator(entry_point)
        except (ImportError, DependencyNotInstalled) as fault:
            return _EXTRA.format("box2d") if ".box2d" in str(entry_point) else str(fault)
        return None

    def describe(self, name: str) -> Game:
        if self.obstacle(name):
            return Game(name=name)
        spec = self._spec(name)
        # A script may register a name again.
        if name not in self._described or self._described[name][0] is not spec:
            self._described[name] = spec, _describe(name, spec)
        return self._described[name][1]

    def make(self, setup: Setup) -> gymnasium.Env[Any, Any]:
        return _make(self._spec(setup.game.name), setup.settings.skip)

    def open(self, setup: Setup, view: View, count: int, threads: int) -> Emulators:
        spec = self._spec(setup.game.name)
        if view.drawn and not setup.game.pictures:
            return Backend.open(_Single(spec, drawn=True), setup, view, count, threads)
        # A step that draws no picture costs less than a message to a worker.
        if not setup.game.pictures or os.name != "posix":
            return super().open(setup, view, count, threads)
        return Pool(_Single(doom.sized_for(spec, view)), setup, view, count, threads)

    def _spec(self, name: str) -> EnvSpec:
        target = self.added[name]() if name in self.added else gymnasium.registry[name]
        return target if isinstance(target, EnvSpec) else EnvSpec(name, target)


class _Single(Backend):
    """One environment, for a worker whose own registry may not have it."""

    def __init__(self, spec: EnvSpec, drawn: bool = False) -> None:
        self._spec, self._drawn = spec, drawn

    def games(self) -> Iterable[str]:
        return [self._spec.id]

    def describe(self, name: str) -> Game:
        return Game(name=name)

    def make(self, setup: Setup) -> gymnasium.Env[Any, Any]:
        return _make(self._spec, setup.settings.skip, self._drawn)


def _describe(name: str, spec: EnvSpec) -> Game:
    limit = doom.MAX_FRAMES if name == doom.TAKE_COVER else MAX_FRAMES
    with contextlib.closing(_make(spec)) as env:
        return Game(
            name=name,
            pictures=env.observation_space.dtype == "uint8",
            max_frames=spec.max_episode_steps or limit,
            frame_rate=env.metadata.get("render_fps") or 30,
        )


def _make(spec: EnvSpec, skip: int = 1, drawn: bool = False) -> gymnasium.Env[Any, Any]:
    mode: dict[str, Any] = {"render_mode": "rgb_array"} if drawn else {}
    try:
        # The core applies the time limit, so that env.max_steps can lift it.
        env = gymnasium.make(spec, max_episode_steps=-1, disable_env_checker=True, **mode)
        if drawn and "rgb_array" in env.metadata.get("render_modes", ()):
            env = AddRenderObservation(env)
    except (ImportError, TypeError, gymnasium.error.Error) as fault:
        raise UsageError(f"gym:{spec.id} can't be made: {fault}") from fault
    if doom.makes(spec):
        env = doom.Tidy(env)
    elif spec.entry_point == cars.ENTRY_POINT:
        env = cars.DrawsWhatIsSeen(env, skip)
    return adapted(env, f"gym:{spec.id}")

"""The way in: emulators, then the score keeper, then shapers, then the agent."""

import math
from collections.abc import Callable

import attrs
import numpy as np

from arena.contracts import Array, Emulators, Freezer, Recorder, Step, Transition, Variables, View
from arena.errors import ArenaError
from arena.games.scores import Episode, ScoreKeeper
from arena.games.task import Task

Listener = Callable[[int, list[Episode]], None]
"""Told, after each step of a batch, how many steps that was and which games finished."""


class GameBatch:
    def __init__(
        self,
        task: Task,
        view: View,
        seeds: Array,
        threads: int = 1,
        listener: Listener = lambda steps, games: None,
        *,
        record: bool = False,
        emulators: Emulators | None = None,
    ) -> None:
        """`record` gives each finished game its movie. `emulators` stand in for the task's own."""
        self.count = len(seeds)
        self._record = record
        self._seeds = seeds
        self._listener = listener
        self._visible = not task.sections["env"]["blank"]
        self._max_steps = np.full(self.count, task.max_steps or np.inf, float)
        self._shapers = task.make_shapers(self.count)
        self._keeper = ScoreKeeper(self.count)
        self._level_pool = task.located.levels or ("",)
        self.levels = [""] * self.count
        self._games_begun = np.zeros(self.count, np.int64)
        self._variables: Variables = {}
        self._emulators = emulators or task.emulators(view, self.count, threads)
        frame = self._emulators.frame_space
        self._observations = np.zeros((self.count, view.stack, *frame.shape), frame.dtype)

    def reset(
        self,
        seeds: Array | None = None,
        levels: list[str] | None = None,
        games: Array | None = None,
    ) -> Array:
        if seeds is None and not self._games_begun.any():
            seeds = self._seeds
        self._restart(np.ones(self.count, bool) if games is None else games, seeds, levels)
        return self._observations

    def send(self, actions: Array) -> None:
        self._emulators.send(actions)

    def recv(self) -> Step:
        tick = self._emulators.recv()
        self._keeper.record(tick)
        truncated = (tick.truncated | (self._keeper.lengths >= self._max_steps)) & ~tick.terminated
        before, self._variables = self._variables, tick.variables
        rewards = self._shape(
            Transition(
                rewards=tick.rewards.astype(np.float32),
                before=before,
                after=tick.variables,
                terminated=tick.terminated,
                truncated=truncated,
                outcomes=self._keeper.outcomes.copy(),
            )
        )
        self._keeper.returns += rewards
        final = np.concatenate(
            [self._observations[:, 1:], self._shown(tick.frames)[:, None]], axis=1
        )
        self._observations = final

        ended = tick.terminated | truncated
        episodes = [self._finish(s, bool(truncated[s])) for s in np.flatnonzero(ended).tolist()]
        if episodes:
            self._restart(ended)
        self._listener(self.count, episodes)

        life_lost = np.zeros(self.count, bool)
        if "lives" in before:
            life_lost = tick.variables["lives"] < before["lives"]
        return Step(
            observations=self._observations,
            final_observations=final,
            rewards=rewards,
            terminated=tick.terminated,
            truncated=truncated,
            life_lost=life_lost,
            variables=tick.variables,
        )

    def abandon(self, slot: int) -> None:
        """Nothing more is wanted from this slot, so its emulator may rest."""
        if isinstance(self._emulators, Freezer):
            self._emulators.freeze(slot)
            self._max_steps[slot] = np.inf

    def unfinished(self) -> list[Episode]:
        """Each game in progress, as if it were cut short now."""
        return [self._keeper.episode(slot, level, True) for slot, level in enumerate(self.levels)]

    def close(self) -> None:
        self._emulators.close()

    def _finish(self, slot: int, truncated: bool) -> Episode:
        episode = self._keeper.episode(slot, self.levels[slot], truncated)
        if not self._record:
            return episode
        assert isinstance(self._emulators, Recorder)
        return attrs.evolve(episode, movie=self._emulators.movie(slot))

    def _next_level(self, slot: int) -> str:
        """Levels are dealt in turn, so that each gets an even share of the games.

        Each full round starts one level on. Otherwise a slot could keep one level for good, and
        a level whose games are short would get more of them.
        """
        pool = self._level_pool
        turn = slot + self._games_begun[slot] * self.count
        return pool[int(turn + turn // math.lcm(self.count, len(pool))) % len(pool)]

    def _shown(self, frames: Array) -> Array:
        return frames if self._visible else np.zeros_like(frames)

    def _shape(self, step: Transition) -> Array:
        for name, shaper in self._shapers.items():
            rewards = np.asarray(shaper.shape(step), np.float32)
            if rewards.shape != (self.count,) or not np.isfinite(rewards).all():
                raise ArenaError(
                    f"The shaper {name} must return {self.count} finite rewards, got {rewards}."
                )
            step = attrs.evolve(step, rewards=rewards)
        return step.rewards

    def _restart(
        self, games: Array, seeds: Array | None = None, levels: list[str] | None = None
    ) -> None:
        self.levels = self.levels.copy()
        for slot in np.flatnonzero(games).tolist():
            self.levels[slot] = levels[slot] if levels else self._next_level(slot)
        self._games_begun += games
        frames, variables = self._emulators.reset(games, seeds, self.levels)
        # New arrays, because the agent may hold on to the last ones.
        self._observations = self._observations.copy()
        self._observations[games] = self._shown(frames)[games, None]
        self._variables = {
            name: np.where(games, fresh, self._variables.get(name, fresh))
            for name, fresh in variables.items()
        }
        self._keeper.restart(games)
        for shaper in self._shapers.values():
            shaper.restart(games, self._variables)

"""The agent's link to its run, and the record of the games that it opens."""

import contextlib
import functools
import math
from collections.abc import Callable, Generator, Sequence
from typing import Any

import numpy as np

from arena import machine
from arena.contracts import Array, Batch, Job, Metrics, Player, Store
from arena.errors import UsageError
from arena.executors import open_executor
from arena.games.batch import GameBatch
from arena.games.scores import Episode
from arena.games.seeds import training_seeds
from arena.runs.config import Config
from arena.runs.delegation import Order, delegate
from arena.runs.progress import WINDOW, Tally
from arena.runs.spreading import Games, gather, play_elsewhere


class RunContext:
    def __init__(self, config: Config, store: Store, tally: Tally, on: str | None = None) -> None:
        agent = config.agent_class
        if on and not agent.spreads:
            raise UsageError(
                f"The agent {config.agent} has no work to spread. Leave out --on, or use it with "
                "`arena sweep` to spread whole runs."
            )
        self.seed = config.seed
        self.device = config.device
        self.cores = machine.cores()
        self.count = config.task.count
        self.store = store
        self.task = config.task
        self.inherits = config.from_run is not None
        self.max_steps = config.budget.steps or math.inf
        self.max_seconds = 60 * (config.budget.minutes or math.inf)
        self.activity = ""
        self.warnings: list[str] = []
        self._view = agent.view(config.agent_settings)
        self.spaces = config.task.spaces(self._view)
        config.task.require_memory(self.count, self.spaces.observation.low.nbytes)
        self.tally = tally
        self.finished: list[tuple[int, str, Episode]] = []
        """The step and stage of each game that the run loop has yet to log."""
        self._opened = 0
        self._to_close = contextlib.ExitStack()
        if agent.spreads:
            self._executor = self._to_close.enter_context(contextlib.closing(open_executor(on)))
            self.places = self._executor.cores

    @property
    def steps(self) -> int:
        return self.tally.steps

    @property
    def seconds(self) -> float:
        return self.tally.seconds

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def seeds(self, count: int, *key: int) -> Array:
        return training_seeds(count, self.seed, *key)

    def open(
        self, *, threads: int | None = None, count: int | None = None, stage: str = ""
    ) -> Batch:
        seeds = self._seeds(count or self.count)
        listener = functools.partial(self._record, stage)
        batch = GameBatch(self.task, self._view, seeds, threads or self.cores, listener)
        self._to_close.callback(batch.close)
        return batch

    def delegate(
        self, players: Sequence[Player], *, handles: Sequence[int] = ()
    ) -> Generator[Metrics]:
        shares = np.array_split(self._seeds(self.count), len(players))
        orders = [
            Order(self.task, self._view, seeds, player)
            for seeds, player in zip(shares, players, strict=True)
        ]
        return delegate(orders, handles, functools.partial(self._record, ""))

    def spread(
        self, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]
    ) -> Generator[None, None, list[Any]]:
        return gather(self._executor, [Job(function=function, arguments=each) for each in calls])

    def spread_games(
        self,
        function: Callable[..., Any],
        calls: Sequence[tuple[Any, ...]],
        *,
        count: int,
        stage: str,
    ) -> Generator[None, None, list[Any]]:
        games, listener = (
            Games(self.task, self._view, count),
            functools.partial(self._record, stage),
        )
        left = self.max_steps - self.steps
        return play_elsewhere(self._executor, games, function, calls, left, listener)

    def close(self) -> None:
        self._to_close.close()

    def _seeds(self, count: int) -> Array:
        self._opened += 1
        # The step count keeps a resumed run from meeting its first games again.
        return self.seeds(count, self.steps, self._opened - 1)

    def _record(self, stage: str, steps: int, episodes: list[Episode]) -> None:
        self.tally.steps += steps
        self.tally.episodes += len(episodes)
        self.finished += [(self.steps, stage, episode) for episode in episodes]
        if episodes and not stage:
            self.tally.recent = [*self.tally.recent, *(game.score for game in episodes)][-WINDOW:]

"""The agent's link to its run, and the record of the games that it opens."""

import contextlib
import functools
from collections.abc import Generator, Sequence

import numpy as np

from arena import machine
from arena.contracts import Array, Batch, Metrics, Player, Store
from arena.games.batch import GameBatch
from arena.games.scores import Episode
from arena.games.seeds import training_seeds
from arena.runs.config import Config
from arena.runs.delegation import Order, delegate
from arena.runs.progress import WINDOW, Tally


class RunContext:
    def __init__(self, config: Config, store: Store, tally: Tally) -> None:
        self.seed = config.seed
        self.device = config.device
        self.cores = machine.cores()
        self.count = config.task.count
        self.store = store
        self._task = config.task
        self._view = config.agent_class.view(config.agent_settings)
        self.spaces = config.task.spaces(self._view)
        config.task.require_memory(self.count, self.spaces.observation.low.nbytes)
        self.tally = tally
        self.finished: list[tuple[int, str, Episode]] = []
        """The step and stage of each game that the run loop has yet to log."""
        self._batches = contextlib.ExitStack()
        self._opened = 0

    @property
    def steps(self) -> int:
        return self.tally.steps

    def open(
        self, *, threads: int | None = None, count: int | None = None, stage: str = ""
    ) -> Batch:
        seeds = self._seeds(count or self.count)
        listener = functools.partial(self._record, stage)
        batch = GameBatch(self._task, self._view, seeds, threads or self.cores, listener)
        self._batches.callback(batch.close)
        return batch

    def delegate(
        self, players: Sequence[Player], *, handles: Sequence[int] = ()
    ) -> Generator[Metrics, None, None]:
        shares = np.array_split(self._seeds(self.count), len(players))
        orders = [
            Order(self._task, self._view, seeds, player)
            for seeds, player in zip(shares, players, strict=True)
        ]
        return delegate(orders, handles, functools.partial(self._record, ""))

    def close(self) -> None:
        self._batches.close()

    def _seeds(self, count: int) -> Array:
        self._opened += 1
        # The step count keeps a resumed run from meeting its first games again.
        return training_seeds(count, self.seed, self.steps, self._opened - 1)

    def _record(self, stage: str, steps: int, episodes: list[Episode]) -> None:
        self.tally.steps += steps
        self.tally.episodes += len(episodes)
        self.finished += [(self.steps, stage, episode) for episode in episodes]
        if episodes and not stage:
            self.tally.recent = [*self.tally.recent, *(game.score for game in episodes)][-WINDOW:]

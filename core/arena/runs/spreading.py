"""Work that an agent hands to the run's executor, with games that the run still counts."""

import atexit
from collections.abc import Callable, Generator, Sequence
from concurrent import futures
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from arena.contracts import Executor, Job, View
from arena.games.batch import GameBatch, Listener
from arena.games.scores import Episode
from arena.games.task import Task

POLL_SECONDS = 0.2


@attrs.frozen
class Games:
    """The batch that each job plays."""

    task: Task
    view: View
    count: int


def gather(executor: Executor, jobs: Sequence[Job]) -> Generator[None, None, list[Any]]:
    """Yield now and then until all are done. The first failure is raised at once."""
    pending = [executor.submit(job) for job in jobs]
    while True:
        done, waiting = futures.wait(pending, POLL_SECONDS, futures.FIRST_EXCEPTION)
        for future in done:
            future.result()
        if not waiting:
            return [future.result() for future in pending]
        yield


def play_elsewhere(
    executor: Executor,
    games: Games,
    function: Callable[..., Any],
    calls: Sequence[tuple[Any, ...]],
    max_steps: float,
    listener: Listener,
) -> Generator[None, None, list[Any]]:
    task, allowance = games.task, max_steps / len(calls)
    files, stored = task.files, task.stored_files
    jobs = [
        Job(
            function=_play, arguments=(games, allowance, function, each), files=files, stored=stored
        )
        for each in calls
    ]
    reports = yield from gather(executor, jobs)
    for steps, episodes, _ in reports:  # In the jobs' order, whichever finished first.
        listener(steps, episodes)
    return [result for _, _, result in reports]


class _OutOfSteps(Exception):
    pass


class _Table:
    """A batch that stays open from one job to the next, as opening it can take seconds."""

    latest: _Table | None = None

    def __init__(self, games: Games) -> None:
        self.games, self.allowance = games, 0.0
        self.steps = 0
        self.episodes: list[Episode] = []
        self.batch = GameBatch(games.task, games.view, np.zeros(games.count, int), 1, self._note)

    @classmethod
    def set_for(cls, games: Games, allowance: float) -> _Table:
        if not cls.latest or cls.latest.games != games:
            cls.clear()
            cls.latest = cls(games)
        cls.latest.steps, cls.latest.episodes, cls.latest.allowance = 0, [], allowance
        return cls.latest

    @classmethod
    def clear(cls) -> None:
        if cls.latest:
            cls.latest.batch.close()
        cls.latest = None

    def _note(self, steps: int, episodes: list[Episode]) -> None:
        self.steps += steps
        self.episodes += episodes
        if self.steps >= self.allowance:
            raise _OutOfSteps


atexit.register(_Table.clear)


def _play(
    games: Games,
    allowance: float,
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    **files: Path,
) -> tuple[int, list[Episode], Any]:
    table = _Table.set_for(attrs.evolve(games, task=games.task.with_files(files)), allowance)
    try:
        result = function(table.batch, *arguments)
    except _OutOfSteps:
        result = None
    return table.steps, table.episodes, result

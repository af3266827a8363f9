"""Batches that an agent plays in worker processes, and that the run still counts."""

import contextlib
import time
from collections.abc import Generator, Sequence
from multiprocessing.connection import wait

import attrs

from arena.contracts import Array, Metrics, Player, View
from arena.games.batch import GameBatch, Listener
from arena.games.scores import Episode
from arena.games.task import Task
from arena.workers import START_PATIENCE, Crew, Parent

PATIENCE = 30
"""Seconds between a worker's reports, each of one step and perhaps an update, until it is hung."""


@attrs.frozen
class Order:
    task: Task
    view: View
    seeds: Array
    player: Player


def delegate(
    orders: Sequence[Order], handles: Sequence[int], listener: Listener
) -> Generator[Metrics]:
    """Yield once for each report of any worker. None runs more than a step ahead of the run."""
    crew = Crew("A worker of the agent", f"{__name__}:_play", len(orders), handles)
    with contextlib.closing(crew):
        for worker, order in zip(crew, orders, strict=True):
            worker.send(order)
        left = dict.fromkeys(crew, float(START_PATIENCE))  # Seconds until each counts as hung.
        metrics: Metrics = {}
        then = time.monotonic()
        while True:
            ready = wait([worker.connection for worker in crew], timeout=1)
            now = time.monotonic()
            passed, then = min(now - then, 1), now  # More was spent suspended or asleep.
            if not ready:
                yield metrics
            for worker in crew:
                if worker.connection in ready:
                    steps, games, figures = worker.receive(1)
                    worker.send()
                    left[worker], metrics = PATIENCE, figures or metrics
                    listener(steps, games)
                    yield metrics
                elif (remaining := left[worker] - passed) < 0:
                    raise worker.hung(PATIENCE)
                else:
                    left[worker] = remaining


def _play(parent: Parent, *handles: int) -> None:
    order: Order = parent.receive()
    news: list[tuple[int, list[Episode]]] = []
    batch = GameBatch(order.task, order.view, order.seeds, 1, lambda *step: news.append(step))
    with contextlib.closing(batch):
        for turn, metrics in enumerate(order.player(batch, *handles)):
            if turn:
                parent.receive()
            games = [game for _, finished in news for game in finished]
            parent.send((sum(steps for steps, _ in news), games, metrics))
            news.clear()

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
from arena.workers import START_PATIENCE, Parent, Worker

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
) -> Generator[Metrics, None, None]:
    """Yield once for each report of any worker. None runs more than a step ahead of the run."""
    with contextlib.ExitStack() as stack:
        left = {}  # For each worker, the seconds until it counts as hung.
        for _ in orders:
            worker = Worker("A worker of the agent", f"{__name__}:_play", handles)
            stack.callback(worker.stop)
            left[worker] = float(START_PATIENCE)
        for worker, order in zip(left, orders, strict=True):
            worker.send(order)
        while True:
            began = time.monotonic()
            ready = wait([worker.connection for worker in left], timeout=1)
            waited = min(time.monotonic() - began, 1)  # More was spent suspended or asleep.
            if not ready:
                yield {}
            for worker in left:
                if worker.connection in ready:
                    steps, games, metrics = worker.receive(1)
                    worker.send()
                    left[worker] = PATIENCE
                    listener(steps, games)
                    yield metrics
                elif (remaining := left[worker] - waited) < 0:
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

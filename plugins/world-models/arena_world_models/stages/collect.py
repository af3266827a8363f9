"""Collect: record demonstrations, and play at random, by a teacher or by the last controller."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

import arena
from arena.contracts import Array, Batch, Step
from arena.errors import UsageError
from arena_world_models.patience import Patience
from arena_world_models.reels import Reel, Row
from arena_world_models.settings import Settings
from arena_world_models.stages.stage import Stage, Turn

LEAST_ROWS = 2
"""One to learn from and one to hold out, however short the budget."""
STRAYING_STEPS = 3
"""From a controller, on average. Short strays show what single choices are worth."""


class Collect(Stage):
    name = "collect"
    headline = "frames"

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        self.counters |= {"movies": 0, "moves": 0}
        self._tapes: list[list[Row]] = [[] for _ in range(self.context.count)]
        self._opening = turn.place == 0

    @classmethod
    def step_share(cls, settings: Settings) -> float:
        return 1

    @property
    def wanted(self) -> float:
        return self.settings.collect_steps

    def check(self) -> None:
        movies = [self._demonstration(path) for path in self._movies()]
        if not (movies or self.wanted):
            raise UsageError("With agent.collect_steps at 0, give agent.demonstrations.")
        if self.settings.teacher:
            self._teacher(self.context.seeds(1, 0)).close()

    def run(self) -> Iterator[None]:
        yield from self._watch_movies()
        if self._goes_on:
            with contextlib.ExitStack() as stack:
                games = self.context.open(stage="collect")
                stack.callback(games.close)
                yield from self._play(games, stack)
        for tape in self._tapes:
            if len(self.shop.frames.all) == 0 and len(tape) > 1:
                self._cut(tape, len(tape) // 2)
            self._cut(tape, len(tape))
        self._count()

    def loose_reels(self) -> list[Reel]:
        return [self.shop.frames.write_rows(tape) for tape in self._tapes if tape]

    @property
    def _goes_on(self) -> bool:
        return (
            self.progress < 1 or len(self.shop.frames.all) + sum(map(len, self._tapes)) < LEAST_ROWS
        )

    def _watch_movies(self) -> Iterator[None]:
        counters = self.counters
        for path in self._movies()[int(counters["movies"]) :]:
            seen = int(counters["moves"])
            for move in itertools.islice(self._demonstration(path), seen, None):
                first = counters["moves"] == seen
                self._add(0, Row(move.frame, move.action, move.reward, move.terminated, first))
                counters["moves"] += 1
                self._count()
                yield
                if self.spent >= 1:
                    self.context.warn(f"Time ran out in {path}, so any later movies were not read.")
                    return
            counters["movies"], counters["moves"] = counters["movies"] + 1, 0

    def _play(self, games: Batch, stack: contextlib.ExitStack) -> Iterator[None]:
        seeds, teacher = self.context.seeds(games.count, *self.key()), None
        if self._opening and self.settings.teacher:
            teacher = stack.enter_context(contextlib.closing(self._teacher(seeds)))
        wanderer, patience = Wanderer(self, games.count), Patience(self.settings, games.count)
        observations, first = games.reset(seeds), np.ones(games.count, bool)
        while self._goes_on:
            actions = teacher.act() if teacher else wanderer.act(observations, first)
            games.send(actions)
            step = games.recv()
            self._add_step(observations, actions, step, first)
            observations, first = step.observations, step.ended
            if teacher:
                teacher.follow(step)
            elif (stuck := patience.runs_out(step)).any():
                observations, first = games.reset(games=stuck), first | stuck
            self.counters["done"] += games.count
            self._count()
            yield

    def _add_step(self, observations: Array, actions: Array, step: Step, first: Array) -> None:
        rows = map(
            Row, observations[:, -1], actions, step.rewards, step.terminated, first, strict=True
        )
        for slot, row in enumerate(rows):
            self._add(slot, row)

    def _add(self, slot: int, row: Row) -> None:
        (tape := self._tapes[slot]).append(row)
        if len(tape) >= self.shop.frames.longest:
            self._cut(tape, len(tape))

    def _cut(self, tape: list[Row], rows: int) -> None:
        if not rows:
            return
        frames = self.shop.frames
        frames.all.append(frames.write_rows(tape[:rows]))
        del tape[:rows]
        raw = sum(reel.rows for reel in frames.all) * frames.row_bytes
        self.shop.figures["compression"] = raw / sum(reel.size for reel in frames.all)
        self.shop.figures["held_out_frames"] = sum(reel.rows for reel in frames.held_out)

    def _count(self) -> None:
        stored = sum(reel.rows for reel in self.shop.frames.all)
        self.shop.figures["frames"] = stored + sum(map(len, self._tapes))

    def _movies(self) -> list[Path]:
        suffix, found = self.context.task.located.game.movie_suffix, []
        for name in self.settings.demonstrations if self._opening else ():
            path = Path(name).expanduser()
            inside = sorted(each for each in path.rglob("*") if each.suffix.casefold() == suffix)
            if path.is_dir() and not inside:
                raise UsageError(f"The folder {path} in agent.demonstrations holds no movies.")
            found += inside or [path]
        return found

    def _demonstration(self, path: Path) -> arena.Demonstration:
        return arena.Demonstration(path, self.context.task, size=self.settings.size)

    def _teacher(self, seeds: Array) -> arena.Shadow:
        task = self.context.task
        trained = arena.load(
            Path(self.settings.teacher).expanduser(),
            env=task.env,
            seed=self.context.seed,
            device=self.context.device if self.context.device == "cpu" else "auto",
            settings={f"env.{name}": str(path) for name, path in task.files.items()},
        )
        return arena.Shadow(trained, task, seeds)


class Wanderer:
    """Holds random actions for random times. Once there is a controller, it mostly follows that."""

    def __init__(self, stage: Stage, count: int) -> None:
        self._settings, self._random = stage.settings, stage.random()
        self._model = stage.shop.model
        self._player = stage.shop.player() if stage.shop.chosen else None
        self._outputs = np.zeros((count, self._model.actions.size), np.float32)
        self._straying = np.ones(count, bool)

    def act(self, observations: Array, first: Array) -> Array:
        random, model, count = self._random, self._model, len(first)
        hold = min(self._settings.hold, STRAYING_STEPS if self._player else math.inf)
        changing = first | (random.random(count) < 1 / hold)
        self._outputs[changing] = random.normal(size=self._outputs[changing].shape)
        codes = model.actions.choose(model.tensor(self._outputs))
        if not self._player:
            return model.actions.decode(codes)
        self._straying[changing] = random.random(changing.sum()) < self._settings.explore
        self._player.restart(first)
        own = self._player.choose(observations)
        return self._player.take(torch.where(model.tensor(self._straying)[:, None], codes, own))

"""Scores a run's policy on fresh games."""

import collections
import contextlib
import math
from collections.abc import Callable, Generator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from arena import machine
from arena.games.batch import GameBatch
from arena.games.movies import MovieFolder
from arena.games.scores import Episode
from arena.games.seeds import evaluation_seeds
from arena.games.task import Task
from arena.runs.trained import Trained, load
from arena.settings import build, setting

DEFAULT_EPISODES = 20


@attrs.frozen
class LevelScore:
    episodes: int
    mean: float


@attrs.frozen
class Evaluation:
    env: str
    episodes: int
    scores: list[float]
    mean: float
    ci95: tuple[float, float] | None
    """Student's t interval for the mean. One game gives none."""
    truncated: int
    """How many games met the time limit."""
    win_rate: float | None
    """None if the game has no winner."""
    outcomes: dict[str, int] | None
    """How many `wins`, `ties` and `losses`. A game that was cut short is none of them."""
    levels: dict[str, LevelScore]
    """Of each level that was played. Empty if the game has none."""
    movies: list[Path]
    """If they were asked for, the movie of each of the `scores`."""


@attrs.frozen
class _Request:
    episodes: int = setting(DEFAULT_EPISODES, "Games to play.", low=1, high=1_000_000)


def evaluate(
    run: str | PathLike[str],
    *,
    episodes: int | None = None,
    env: str | None = None,
    seed: int | None = None,
    device: str = "auto",
    settings: Mapping[str, Any] | None = None,
    record: str | PathLike[str] | None = None,
    watcher: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Play fresh games with a run's latest policy. The arguments are those of `arena eval`.

    `watcher` gets the number of games finished, and the number wanted, whenever one ends.
    """
    trained = load(run, env=env, seed=seed, device=device, settings=settings)
    task, level_count = trained.task, len(trained.task.located.levels) or 1
    usual = math.ceil(DEFAULT_EPISODES / level_count) * level_count
    request = build(_Request, "", {"episodes": usual if episodes is None else episodes})
    shelf = None if record is None else MovieFolder(Path(record), task)
    games, movies = [], []
    playing = _play(trained, request.episodes, record=bool(shelf))
    with contextlib.closing(playing):
        for game in playing:
            if shelf:
                movies.append(shelf.add(game))
            games.append(attrs.evolve(game, movie=None))
            if watcher:
                watcher(len(games), request.episodes)
    return _summary(task, games, movies)


def _summary(task: Task, games: list[Episode], movies: list[Path]) -> Evaluation:
    scores = [game.score for game in games]
    by_level = collections.defaultdict(list)
    for game in games:
        by_level[game.level].append(game.score)
    outcomes = None
    if task.located.game.has_winner:
        found = [game.outcome for game in games]
        outcomes = {"wins": found.count(1), "ties": found.count(0), "losses": found.count(-1)}
    return Evaluation(
        env=task.env,
        episodes=len(games),
        scores=scores,
        mean=float(np.mean(scores)),
        ci95=interval(scores),
        truncated=sum(game.truncated for game in games),
        win_rate=outcomes["wins"] / len(games) if outcomes else None,
        outcomes=outcomes,
        levels={
            level: LevelScore(len(by_level[level]), float(np.mean(by_level[level])))
            for level in task.located.levels
            if level in by_level
        },
        movies=movies,
    )


def _play(trained: Trained, episodes: int, record: bool) -> Generator[Episode]:
    """Each emulator plays a fixed number of games, so that short ones don't count more."""
    task, policy = trained.task, trained.policy
    rounds = math.ceil(episodes / task.count)
    count = math.ceil(episodes / rounds)  # The fewest emulators that take no more rounds.
    owed = np.bincount(np.arange(episodes) % count)
    games: list[Episode] = []

    def collect(_: int, finished: list[Episode]) -> None:
        for game in finished:
            if owed[game.slot]:
                owed[game.slot] -= 1
                games.append(game)

    seeds = evaluation_seeds(count, trained.seed)
    batch = GameBatch(task, trained.view, seeds, machine.cores(), collect, record=record)
    with contextlib.closing(batch):
        observations, started = batch.reset(), np.ones(count, bool)
        while owed.any():
            if started.any():
                policy.restart(started, batch.levels)
            batch.send(policy.act(observations))
            step = batch.recv()
            observations, started = step.observations, step.ended
            for game in games:
                if not owed[game.slot]:
                    batch.abandon(game.slot)
            yield from games
            games.clear()


def interval(scores: Sequence[float]) -> tuple[float, float] | None:
    """The 95% interval of the mean, by Student's t."""
    if len(scores) < 2:
        return None
    freedom = len(scores) - 1
    # With t = sqrt(freedom) * tan(angle), the density is cos(angle) ** (freedom - 1).
    angles = np.linspace(0, np.pi / 2, 200_001)
    mass = np.cumsum(np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1))
    t = math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, angles[1:]))
    mean, margin = np.mean(scores), t * np.std(scores, ddof=1) / math.sqrt(len(scores))
    return float(mean - margin), float(mean + margin)

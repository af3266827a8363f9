"""Recorded games: reading one as a demonstration, and writing those of an evaluation."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from arena.contracts import Array, View
from arena.errors import UsageError
from arena.files import write_failure
from arena.games.batch import GameBatch
from arena.games.scores import Episode
from arena.games.task import Task


@attrs.frozen
class Move:
    """One step of a demonstration."""

    frame: Array
    """What the player saw."""
    action: int
    """The nearest to what they then pressed."""
    exact: bool
    reward: float
    next_frame: Array
    terminated: bool
    variables: dict[str, Any]
    """As they were at `next_frame`."""


class Demonstration:
    """A movie, played in the emulator each time that it is iterated over, a `Move` at a time.

    It runs to game over or to the movie's end. Rewards are the game's own points, unless `reward`
    names shapers. Frames have the screen's own height and width, unless `size` gives others.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        env: str | Task,
        *,
        size: tuple[int, int] | None = None,
        colour: bool = True,
        reward: Sequence[str] = (),
        actions: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        if isinstance(env, str):
            env = Task.of(env, reward=reward, actions=actions, settings=settings)
        env.require_playable()
        self._movie = env.located.backend.read_movie(env.setup(), Path(path))
        self._view = View(size, colour)
        self._task = env.with_env(max_steps=len(self._movie.actions))
        self.action_names = env.action_names
        self.exact_share = float(self._movie.exact.mean())
        """Of the movie's steps, those whose buttons are just one of the actions."""
        self.score: float | None = None
        """The game's own, once it has been played to the end."""

    def __iter__(self) -> Iterator[Move]:
        def note_score(_: int, games: list[Episode]) -> None:
            if games:
                self.score = games[0].score

        movie, seeds = self._movie, np.zeros(1, int)
        emulators = movie.open(self._view)
        with contextlib.closing(emulators):
            batch = GameBatch(self._task, self._view, seeds, 1, note_score, emulators=emulators)
            frame = batch.reset()[0, 0]
            for action, exact in zip(movie.actions.tolist(), movie.exact.tolist(), strict=True):
                batch.send(np.array([action]))
                step = batch.recv()
                after, over = step.final_observations[0, 0], bool(step.terminated[0])
                variables = {name: values[0].item() for name, values in step.variables.items()}
                yield Move(frame, action, exact, float(step.rewards[0]), after, over, variables)
                if over:
                    break
                frame = after.copy()


class MovieFolder:
    """Adds movies under numbers that are free, so that none is ever replaced."""

    def __init__(self, path: Path, task: Task) -> None:
        self._path, self._game = path, task.located.game
        if not self._game.movie_suffix:
            raise UsageError(f"{task.env} can't be recorded. Leave out --record.")
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as fault:
            raise UsageError(f"Can't make the folder {path}: {fault.strerror}.") from fault
        self._numbers = itertools.count()

    def add(self, game: Episode) -> Path:
        assert game.movie
        label = re.sub(r"[^\w.]+", "-", f"{self._game.name} {game.level}".strip())
        while True:
            path = self._path / f"{label}-{next(self._numbers):04}{self._game.movie_suffix}"
            try:
                with path.open("xb") as file:
                    file.write(game.movie)
            except FileExistsError:
                continue
            except OSError as fault:
                path.unlink(missing_ok=True)
                raise write_failure(path, fault) from fault
            return path

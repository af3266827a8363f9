"""`arena record`: a person plays by keyboard, and each game becomes a movie."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import numpy as np

import arena
from arena.contracts import Recorder, View
from arena.errors import UsageError
from arena.settings import build, setting
from arena_report.watching import panel
from arena_report.watching.window import Window

FIXED_KEYS = {
    **{way: way.lower() for way in ("UP", "DOWN", "LEFT", "RIGHT")},
    "START": "return",
    "SELECT": "tab",
    "MODE": "tab",
}
OTHER_KEYS = "zxcasdqwerfv"
"""For the other buttons in the order of the alphabet, with any shoulder buttons last."""


@attrs.frozen
class _Request:
    episodes: int | None = setting(None, "Games to record.", low=1)
    seed: int = setting(0, "Seed of the games.", low=0)
    scale: int = setting(3, "Pixels for each of the game's.", low=1, high=8)


def keys_for(buttons: Sequence[str]) -> dict[str, str]:
    others = sorted(set(buttons) - FIXED_KEYS.keys(), key=lambda name: (name in ("L", "R"), name))
    fixed = {button: key for button, key in FIXED_KEYS.items() if button in buttons}
    return fixed | dict(zip(others, OTHER_KEYS, strict=False))


def record(
    env: str,
    *,
    out: str | PathLike[str] = "movies",
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The options are those of `arena record`."""
    request = build(_Request, "", options)
    every_frame = {"env.skip": 1, "env.sticky": 0}
    task = arena.Task.of(env, reward=(), settings={**every_frame, **(settings or {})})
    task.require_playable()
    if not task.located.game.movie_suffix:
        raise UsageError(f"{task.env} can't be recorded. SNES and Genesis games can.")
    keys = keys_for(task.located.game.buttons)
    captions = {
        button: f"{button}: {key}" if key != button.lower() else button
        for button, key in keys.items()
    }
    sizes = range(len(keys) + 1)
    actions = {
        combo: at
        for at, combo in enumerate(c for n in sizes for c in itertools.combinations(keys, n))
    }
    scores, movies = [], []

    def keep(_: int, games: list[arena.Episode]) -> None:
        for game in games:
            scores.append(game.score)
            movies.append(folder.add(game))

    with Window(f"arena: {task.env}", task.steps_per_second, "Recording needs one.") as window:
        folder = arena.MovieFolder(Path(out), task)
        setup = attrs.evolve(task.setup(), combos=tuple(actions))
        emulators = task.located.backend.open(setup, View(), 1, 1)
        assert isinstance(emulators, Recorder)
        seeds = np.array([request.seed])
        games = arena.GameBatch(task, View(), seeds, 1, keep, record=True, emulators=emulators)
        with contextlib.closing(games):
            frames, pressed = games.reset(), tuple[str, ...]()
            while window.open and len(movies) != request.episodes:
                [game] = games.unfinished()
                # A game waits for its first press, so that no movie opens with idling.
                heading = panel.score(game.score) if game.length else "Press a button to begin"
                picture = panel.enlarged(frames[0, -1], request.scale)
                window.show(
                    panel.with_panel(picture, f"{heading}\nEsc saves and ends", captions, pressed)
                )
                pressed = tuple(button for button, key in keys.items() if key in window.keys)
                if pressed or game.length:
                    games.send(np.array([actions[pressed]]))
                    frames = games.recv().observations
            if (game := games.unfinished()[0]).length:
                keep(0, [attrs.evolve(game, movie=emulators.movie(0))])
    return {"scores": scores, "movies": movies, **window.ending}

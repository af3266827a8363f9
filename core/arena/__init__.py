"""Train agents to play console games from pixels.

Names load on first use, so that a plugin can register, and `arena list` answer, without numpy.
"""

import importlib
import time
from typing import TYPE_CHECKING, Any

STARTED = time.monotonic()
"""The command line counts a run's minutes from here, its first import."""

if TYPE_CHECKING:
    from arena.catalog import info, installed
    from arena.errors import ArenaError, UsageError
    from arena.games.batch import GameBatch
    from arena.games.ids import backend
    from arena.games.movies import Demonstration
    from arena.games.scores import Episode
    from arena.games.single import make
    from arena.games.task import Task
    from arena.runs.evaluation import Evaluation, evaluate
    from arena.runs.progress import Interrupted, Progress, Result
    from arena.runs.training import resume, run

__all__ = [
    "ArenaError",
    "Demonstration",
    "Episode",
    "Evaluation",
    "GameBatch",
    "Interrupted",
    "Progress",
    "Result",
    "Task",
    "UsageError",
    "backend",
    "evaluate",
    "info",
    "installed",
    "make",
    "resume",
    "run",
]

_HOMES = {
    "errors": ("ArenaError", "UsageError"),
    "catalog": ("info", "installed"),
    "games.batch": ("GameBatch",),
    "games.ids": ("backend",),
    "games.movies": ("Demonstration",),
    "games.scores": ("Episode",),
    "games.task": ("Task",),
    "games.single": ("make",),
    "runs.evaluation": ("Evaluation", "evaluate"),
    "runs.progress": ("Interrupted", "Progress", "Result"),
    "runs.training": ("resume", "run"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"arena.{module}"), name)
    raise AttributeError(f"module 'arena' has no attribute {name!r}")

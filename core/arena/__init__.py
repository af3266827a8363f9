"""Train agents to play console games from pixels.

Names load on first use, so that a plugin can register, and `arena list` answer, without numpy.
"""

import importlib
import time
from typing import TYPE_CHECKING, Any

STARTED = time.monotonic()
"""The command line counts a run's minutes from here, its first import."""

if TYPE_CHECKING:
    from arena.catalog import component, info, installed
    from arena.errors import ArenaError, UsageError
    from arena.games.batch import GameBatch
    from arena.games.ids import backend
    from arena.games.movies import Demonstration, MovieFolder
    from arena.games.scores import Episode
    from arena.games.single import make
    from arena.games.task import Task
    from arena.plugin_files import plugins
    from arena.runs.evaluation import Evaluation, evaluate
    from arena.runs.layers import read_config, write_config
    from arena.runs.progress import Interrupted, Progress, Result
    from arena.runs.trained import Shadow, Sight, Trained, load
    from arena.runs.training import resolve, resume, run

__all__ = [
    "ArenaError",
    "Demonstration",
    "Episode",
    "Evaluation",
    "GameBatch",
    "Interrupted",
    "MovieFolder",
    "Progress",
    "Result",
    "Shadow",
    "Sight",
    "Task",
    "Trained",
    "UsageError",
    "backend",
    "component",
    "evaluate",
    "info",
    "installed",
    "load",
    "make",
    "plugins",
    "read_config",
    "resolve",
    "resume",
    "run",
    "write_config",
]

_HOMES = {
    "errors": ("ArenaError", "UsageError"),
    "catalog": ("component", "info", "installed"),
    "plugin_files": ("plugins",),
    "games.batch": ("GameBatch",),
    "games.ids": ("backend",),
    "games.movies": ("Demonstration", "MovieFolder"),
    "games.scores": ("Episode",),
    "games.task": ("Task",),
    "games.single": ("make",),
    "runs.evaluation": ("Evaluation", "evaluate"),
    "runs.layers": ("read_config", "write_config"),
    "runs.progress": ("Interrupted", "Progress", "Result"),
    "runs.trained": ("Shadow", "Sight", "Trained", "load"),
    "runs.training": ("resolve", "resume", "run"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"arena.{module}"), name)
    raise AttributeError(f"module 'arena' has no attribute {name!r}")

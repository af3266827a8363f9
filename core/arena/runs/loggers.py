"""The trackers that a run was asked to tell."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from arena.contracts import Logger
from arena.registry import registry
from arena.runs.config import Config


class Loggers:
    """A tracker's fault costs a warning, and never the run."""

    def __init__(
        self, folder: Path, config: Config, step: int, warn: Callable[[str], None]
    ) -> None:
        self._warn = warn
        self._loggers: dict[str, Logger] = {}
        for name in config.log:
            with self._guard(name):
                if (folder / name).is_symlink():
                    raise OSError(f"{folder / name} is a link, which a run won't write through")
                kind = registry().load("loggers", name)
                self._loggers[name] = kind(folder / name, config.flat(), step)

    def log(self, step: int, group: str, figures: Mapping[str, float]) -> None:
        for name, logger in list(self._loggers.items()):
            with self._guard(name):
                logger.log(step, {f"{group}/{key}": value for key, value in figures.items()})

    def close(self) -> None:
        for name, logger in list(self._loggers.items()):
            with self._guard(name):
                logger.close()

    @contextlib.contextmanager
    def _guard(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as fault:
            self._loggers.pop(name, None)
            self._warn(f"The logger {name} failed and was dropped: {type(fault).__name__}: {fault}")

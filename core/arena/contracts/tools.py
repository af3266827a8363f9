"""What serves a run from outside: places to do work, and trackers of its figures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import attrs


@attrs.frozen(kw_only=True)
class Job:
    """A call that can be made in another process, on another machine."""

    function: Callable[..., Any]
    """One that can be imported."""
    arguments: tuple[Any, ...] = ()
    cores: int = 1
    gpus: int = 0
    files: Mapping[str, Path] = attrs.field(factory=dict)
    """Files and folders to send. The function gets each one's path there as a keyword argument."""
    bring_back: str | None = None
    """The name in `files` of a folder that the function writes in. It need not exist yet."""
    stored: Mapping[str, Path] = attrs.field(factory=dict)
    """Files to send, such as ROMs, by where each belongs under `ARENA_HOME`."""


class Executor(ABC):
    """Runs jobs, no more at once than it has cores and GPUs for."""

    cores: int
    """All that it has."""
    gpus: int

    def __init__(self, address: str) -> None:
        """`address` is what follows `://` in `--on`, and may be empty."""
        self.address = address

    @abstractmethod
    def submit(self, job: Job) -> Future[Any]:
        """A job that fails, or whose process dies, gives an `ArenaError`. The others go on."""

    @abstractmethod
    def close(self) -> None:
        """End the jobs that are left, and all its processes."""


class Logger(ABC):
    """Passes a run's figures to a tracker. If it fails, the run goes on without it."""

    def __init__(self, folder: Path, config: Mapping[str, Any], step: int) -> None:
        """`folder` is its own, and may not exist yet. `config` has every resolved setting.

        A resumed run starts at `step`, and what was logged after that no longer counts.
        """
        self.folder = folder

    @abstractmethod
    def log(self, step: int, figures: Mapping[str, float]) -> None:
        """The agent's figures are named `agent/...`, and a finished game's `game/...`."""

    def close(self) -> None:  # noqa: B027
        """Send what is left."""

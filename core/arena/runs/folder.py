"""A run's folder: where things are in it, and who may write there."""

import contextlib
import json
import platform
import re
import secrets
import time
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

import attrs
import filelock

from arena.errors import UsageError
from arena.files import write_whole
from arena.games.task import Sections
from arena.runs.checkpoints import Checkpoints
from arena.runs.config import Config
from arena.runs.layers import Layer, write_config

_ENTRIES = (
    *("config.toml", "versions.json", "episodes.csv", "metrics.csv"),
    *("checkpoints", "agent", "trackers"),
)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config_path = path / "config.toml"
        self.checkpoints = Checkpoints(path)

    @staticmethod
    def unused_path(config: Config) -> Path:
        label = re.sub(r"[^\w.]+", "-", f"{config.agent}-{config.task.env}")
        # The last part tells apart runs that start in the same second.
        return Path("runs", f"{label}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")

    def require_vacant(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"{self.path} is a file. Choose another --out.")
        for name in _ENTRIES:
            if (self.path / name).exists() or (self.path / name).is_symlink():
                raise UsageError(
                    f"{self.path} already holds a run's {name}. "
                    "Choose another --out, or go on with `arena resume`."
                )

    def require_run(self) -> None:
        if not self.config_path.is_file():
            raise UsageError(f"{self.path} is not a run's folder: it has no config.toml.")

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock however the process ends."""
        for name in (*_ENTRIES, ".lock"):
            if (self.path / name).is_symlink():
                raise UsageError(f"{self.path / name} is a link, which a run won't write through.")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self.path / ".lock").acquire(blocking=False)
        except filelock.Timeout:
            raise UsageError(f"Another process is using {self.path}.") from None
        except OSError as fault:
            raise UsageError(f"Can't write in {self.path}: {fault.strerror}.") from fault
        with lock:
            yield

    @contextlib.contextmanager
    def fitting(self, blame: str = "") -> Iterator[None]:
        """Blame the files when an agent can't take a checkpoint, as after an edit to one."""
        try:
            yield
        except (LookupError, ValueError, TypeError, RuntimeError) as fault:
            usual = f"{self.checkpoints.path} doesn't fit the settings in {self.config_path}"
            raise UsageError(f"{blame or usual}: {type(fault).__name__}: {fault}") from fault

    def config(self, device: str | None, changes: Sections, log: Sequence[str] | None) -> Config:
        """The saved settings, with any new device or loggers, and any integration in `changes`."""
        self.require_run()
        given = {
            key: value for key, value in changes.get("env", {}).items() if key == "integration"
        }
        flags = attrs.evolve(Layer.of_flags(None, device=device, log=log), sections={"env": given})
        return Config.resolve(Layer.read(self.config_path), flags)

    def save_config(self, config: Config) -> None:
        write_config(self.config_path, config.flat())

    def save_versions(self) -> None:
        """Record the packages in use: the plugins, and all that they require."""
        names = [point.dist.name for point in metadata.entry_points(group="arena") if point.dist]
        versions = {"python": platform.python_version()}
        while names:
            with contextlib.suppress(metadata.PackageNotFoundError):  # Another platform's.
                if (name := names.pop()) not in versions:
                    package = metadata.distribution(name)
                    versions[name] = package.version
                    needs = (line for line in package.requires or () if "extra ==" not in line)
                    names += [re.split(r"[^\w.-]", line)[0] for line in needs]
        text = json.dumps(versions, indent=1, sort_keys=True)
        write_whole(self.path / "versions.json", text.encode())

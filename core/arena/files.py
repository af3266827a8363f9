"""Writes that either happen whole or not at all."""

import os
from pathlib import Path

from arena.errors import ArenaError

PARTIAL = ".partial"


def write_whole(path: Path, content: bytes) -> None:
    """Once this returns, `path` survives a power cut. Until then, its old content does."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        partial.unlink(missing_ok=True)
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
        if os.name == "posix":  # Windows can't open a folder, and needs no such step.
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as fault:
        raise write_failure(path, fault) from fault
    finally:
        partial.unlink(missing_ok=True)


def write_failure(path: Path, fault: OSError) -> ArenaError:
    return ArenaError(f"Can't write {path}: {fault.strerror}. What was saved before is kept.")

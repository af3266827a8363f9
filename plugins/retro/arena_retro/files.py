"""Bounded reads of files that users bring, and the folder that we keep things in."""

import gzip
import os
import tempfile
import zlib
from pathlib import Path

import platformdirs

from arena.errors import UsageError

MAX_BYTES = 16 * 2**20
"""Of a ROM, a save state or any file of an integration. The largest cartridge held 8 MB."""


def home() -> Path:
    moved = os.environ.get("ARENA_HOME")
    return Path(moved).expanduser().absolute() if moved else platformdirs.user_data_path("arena")


def read(path: Path, *, gzipped: bool = False) -> bytes:
    try:
        with gzip.open(path) if gzipped else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as fault:
        raise UsageError(f"Can't read {path}: {fault}") from fault
    if len(content) > MAX_BYTES:
        raise UsageError(f"{path} holds over {MAX_BYTES // 2**20} MB, which is the limit.")
    return content


def write(path: Path, content: bytes) -> None:
    """Whole or not at all, even if several processes write it at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        (partial := Path(scratch, "partial")).write_bytes(content)
        partial.replace(path)

"""Bounded reads of files that users bring, and the folder that we keep things in."""

import gzip
import os
import zipfile
import zlib
from pathlib import Path

import filelock
import platformdirs

from arena.errors import UsageError
from arena.files import write_whole

MAX_BYTES = 16 * 2**20
"""Of a ROM, a save state or any file of an integration. The largest cartridge held 8 MB."""
TOO_LARGE = f"it is over {MAX_BYTES // 2**20} MB, larger than any cartridge or movie"
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
"""What a damaged zip can raise."""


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


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Raises a `ValueError` that says what is wrong with the entry."""
    if entry.file_size > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    # Only these two methods can be unpacked a bounded piece at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
        raise ValueError("it is encrypted or packed unusually; unzip it first")
    try:
        with archive.open(entry) as member:
            return member.read(MAX_BYTES)
    except UNREADABLE as fault:
        raise ValueError(f"it is damaged: {fault}") from fault


def write(path: Path, content: bytes) -> None:
    """Whole or not at all, even if several processes write it at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(home() / ".lock"):
        write_whole(path, content)

"""Walks files, folders and zips, within limits."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from arena_retro.files import MAX_BYTES, TOO_LARGE, UNREADABLE, unpack

MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 16 * 2**30
"""For one archive, with those inside it. Every SNES game together is under 5 GB."""
MAX_DEPTH = 2

_ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")


class Found(NamedTuple):
    name: str
    content: bytes | None = None
    trouble: str = ""


class _Allowance:
    def __init__(self) -> None:
        self.entries, self.size = MAX_ENTRIES, MAX_UNPACKED_BYTES


def walk(path: Path) -> Iterator[Found]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_dir():
            continue
        if not file.is_file():
            yield Found(str(file), trouble="it is not an ordinary file")
            continue
        try:
            with file.open("rb") as stream:
                yield from _look(str(file), stream, _Allowance(), depth=0)
        except OSError as fault:
            yield Found(str(file), trouble=f"it can't be read: {fault.strerror}")


def _look(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Found]:
    is_zip = stream.read(4) in _ZIP_START
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    if not is_zip:
        yield Found(name, trouble=TOO_LARGE) if size > MAX_BYTES else Found(name, stream.read())
    elif depth == MAX_DEPTH:
        yield Found(name, trouble=f"zips may be nested only {MAX_DEPTH} deep")
    else:
        try:
            with zipfile.ZipFile(stream) as archive:
                yield from _entries(name, archive, allowance, depth)
        except UNREADABLE as fault:
            yield Found(name, trouble=f"it is a damaged zip: {fault}")


def _entries(
    name: str, archive: zipfile.ZipFile, allowance: _Allowance, depth: int
) -> Iterator[Found]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    allowance.entries -= len(entries)
    allowance.size -= sum(entry.file_size for entry in entries)
    if not entries:
        yield Found(name, trouble="it is an empty zip")
    elif min(allowance.entries, allowance.size) < 0:
        limits = f"{MAX_ENTRIES:,} files or {MAX_UNPACKED_BYTES // 2**30} GB"
        yield Found(name, trouble=f"the archive unpacks to over {limits}")
        return
    for entry in entries:
        inside = f"{name}/{entry.filename}"
        try:
            content = unpack(archive, entry)
        except ValueError as fault:
            yield Found(inside, trouble=str(fault))
        else:
            yield from _look(inside, io.BytesIO(content), allowance, depth + 1)

"""The ROM store: `roms/PREFIX/GAME/SHA1.SUFFIX` in the user's data folder."""

import hashlib
from pathlib import Path

from arena.errors import UsageError
from arena_retro import files
from arena_retro.console import Console


def sha1(content: bytes) -> str:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()


def add(console: Console, game: str, rom: bytes) -> None:
    files.write(_folder(console, game) / f"{sha1(rom)}{console.suffix}", rom)


def find(console: Console, game: str) -> Path | None:
    """The dump that was imported last. Earlier ones are kept."""
    dumps = _folder(console, game).glob(f"{'[0-9a-f]' * 40}{console.suffix}")
    return max(dumps, key=lambda path: path.stat().st_mtime_ns, default=None)


def load(path: Path) -> bytes:
    if sha1(rom := files.read(path)) != path.stem:
        raise UsageError(f"{path} is damaged. Import the ROM again, with `arena roms import PATH`.")
    return rom


def _folder(console: Console, game: str) -> Path:
    return files.home() / "roms" / console.prefix / game

"""The console."""

import numpy as np

from arena_retro.backend import RetroBackend
from arena_retro.console import COPIER_HEADER, Console, combos, without_header

SMD_BLOCK = 16_384
VIDEO_MODE_IN_STATE = 140_593
"""Where a save state has the video chip's register 12."""

# Moving, and each of the three buttons alone or on the move.
_COMBOS = "LEFT RIGHT UP DOWN A B C LEFT+A RIGHT+A LEFT+B RIGHT+B LEFT+C RIGHT+C"


def plain_rom(dump: bytes) -> bytes:
    """Undo a copier's header and a Super Magic Drive's order: each block's odd bytes first."""
    if _is_branded(dump):
        return dump
    body = without_header(dump)
    if _is_branded(body) or len(body) % SMD_BLOCK:
        return body
    halves = np.frombuffer(body, np.uint8).reshape(-1, 2, SMD_BLOCK // 2)
    merged = halves[:, ::-1].swapaxes(1, 2).tobytes()
    marked = len(dump) - len(body) == COPIER_HEADER and dump[8:10] == b"\xaa\xbb"
    return merged if marked or _is_branded(merged) else body


def picture_width(state: bytes) -> int:
    """In the narrow mode, the emulator leaves its last 64 columns stale."""
    return 320 if state[VIDEO_MODE_IN_STATE] & 1 else 256


def _is_branded(rom: bytes) -> bool:
    return b"SEGA" in rom[0x100:0x110]


class Genesis(RetroBackend):
    console = Console(
        prefix="genesis",
        system="Genesis",
        platform="GEN",
        suffix=".md",
        other_suffixes=(".gen", ".bin", ".smd"),
        buttons=("B", "A", "MODE", "START", "UP", "DOWN", "LEFT", "RIGHT", "C", "Y", "X", "Z"),
        screen=(224, 320),
        combos=combos(_COMBOS),
        clean=plain_rom,
        stand_in="genesis:Dash",
        picture_width=picture_width,
    )

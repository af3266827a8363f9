"""The console."""

from arena_retro.backend import RetroBackend
from arena_retro.console import Console

COPIER_HEADER = 512

# Moving, each button, and running or jumping with whichever button a game uses for it.
_COMBOS = """LEFT RIGHT UP DOWN B Y A X L R LEFT+B RIGHT+B LEFT+Y RIGHT+Y LEFT+A RIGHT+A
    RIGHT+B+Y"""


def without_header(dump: bytes) -> bytes:
    """A cartridge is whole kilobytes, so half of one more is a copier's header."""
    return dump[COPIER_HEADER:] if len(dump) % 1024 == COPIER_HEADER else dump


class Snes(RetroBackend):
    console = Console(
        prefix="snes",
        system="Snes",
        suffix=".sfc",
        other_suffixes=(".smc", ".swc", ".fig"),
        buttons=("B", "Y", "SELECT", "START", "UP", "DOWN", "LEFT", "RIGHT", "A", "X", "L", "R"),
        screen=(224, 256),
        combos=((), *(tuple(combo.split("+")) for combo in _COMBOS.split())),
        clean=without_header,
        stand_in="snes:Dojo",
    )

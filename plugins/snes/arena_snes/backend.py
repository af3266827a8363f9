"""The console."""

from arena_retro.backend import RetroBackend
from arena_retro.console import Console, combos, without_header

# Moving, each button, and running or jumping with whichever button a game uses for it.
_COMBOS = """LEFT RIGHT UP DOWN B Y A X L R LEFT+B RIGHT+B LEFT+Y RIGHT+Y LEFT+A RIGHT+A
    RIGHT+B+Y"""


class Snes(RetroBackend):
    console = Console(
        prefix="snes",
        system="Snes",
        platform="SNES",
        suffix=".sfc",
        other_suffixes=(".smc", ".swc", ".fig"),
        buttons=("B", "Y", "SELECT", "START", "UP", "DOWN", "LEFT", "RIGHT", "A", "X", "L", "R"),
        screen=(224, 256),
        combos=combos(_COMBOS),
        clean=without_header,
        stand_in="snes:Dojo",
    )

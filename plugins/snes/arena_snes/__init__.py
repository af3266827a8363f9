"""SNES games, on stable-retro's Snes9x."""

from pathlib import Path

from arena.hooks import Component, hookimpl

MORTAL_KOMBAT = Path(__file__).with_name("MortalKombat")


@hookimpl
def arena_envs() -> list[Component]:
    summary = "SNES games. Bring your own ROMs with `arena roms import`."
    return [Component("snes", summary, "arena_snes.backend:Snes", requires=("stable_retro", "cv2"))]


@hookimpl
def arena_games() -> list[Component]:
    summary = "A match of Mortal Kombat (USA). It needs your ROM."
    return [Component("snes:MortalKombat", summary, "arena_snes:MORTAL_KOMBAT")]

"""Our own open games, which run in the real emulators and need no ROM of the user's."""

from pathlib import Path

from arena.hooks import Component, hookimpl

DOJO = Path(__file__).with_name("Dojo")
DASH = Path(__file__).with_name("Dash")


@hookimpl
def arena_games() -> list[Component]:
    return [
        Component("snes:Dojo", "An open fighting game.", "arena_cartridges:DOJO"),
        Component("genesis:Dash", "An open side-scroller.", "arena_cartridges:DASH"),
    ]

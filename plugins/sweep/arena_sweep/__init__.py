"""Many runs at once: sweeps over settings and seeds, and tuning."""

from arena.hooks import Component, hookimpl

_SUMMARIES = {
    "sweep": "Compare agents, games and settings over seeds.",
    "tune": "Search for an agent's best settings on a game.",
}


@hookimpl
def arena_commands() -> list[Component]:
    return [
        Component(name, text, f"arena_sweep.commands:{name}") for name, text in _SUMMARIES.items()
    ]

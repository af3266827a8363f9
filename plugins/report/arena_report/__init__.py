"""Ways to see results: a window, videos and reports."""

from arena.hooks import Component, hookimpl

_SUMMARIES = {
    "play": "Watch a run's agent, in a window or as a video.",
    "record": "Play a game by keyboard, and save demonstrations.",
    "report": "Write a page of curves, comparisons and clips.",
}


@hookimpl
def arena_commands() -> list[Component]:
    return [
        Component(name, text, f"arena_report.commands:{name}") for name, text in _SUMMARIES.items()
    ]

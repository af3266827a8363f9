"""Reward shapers."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_shapers() -> list[Component]:
    return [
        Component("clip", "Limits each reward to a range.", "arena_shapers.size:Clip"),
        Component("scale", "Multiplies each reward by a factor.", "arena_shapers.size:Scale"),
    ]

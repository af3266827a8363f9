"""Reward shapers."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_shapers() -> list[Component]:
    return [
        Component("clip", "Limits each reward to a range.", "arena_shapers.size:Clip"),
        Component("scale", "Multiplies each reward by a factor.", "arena_shapers.size:Scale"),
        Component(
            "damage", "Pays for damage dealt, less damage taken.", "arena_shapers.fighting:Damage"
        ),
        Component(
            "outcome", "Adds a reward for a win, loss or tie.", "arena_shapers.fighting:Outcome"
        ),
        Component(
            "progress", "Pays for getting further than before.", "arena_shapers.progress:Progress"
        ),
    ]

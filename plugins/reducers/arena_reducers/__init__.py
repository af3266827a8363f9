"""Action reducers."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_reducers() -> list[Component]:
    return [
        Component("fighter", "Moves, blocks and attacks.", "arena_reducers.tables:Fighter"),
        Component("sonic8", "The eight that matter in Sonic.", "arena_reducers.tables:Sonic8"),
        Component("full", "Every combination of buttons.", "arena_reducers.tables:Full"),
        Component("custom", "Your own combinations.", "arena_reducers.tables:Custom"),
    ]

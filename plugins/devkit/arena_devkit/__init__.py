"""Tools to write a plugin, and to try a task before hours are spent on it."""

from arena.hooks import Component, hookimpl

_SUMMARIES = {
    "check": "Try a game and its reward before training on it.",
    "new-plugin": "Write a working plugin, with tests, to start from.",
}


@hookimpl
def arena_commands() -> list[Component]:
    return [
        Component(name, summary, f"arena_devkit.commands:{name.replace('-', '_')}_command")
        for name, summary in _SUMMARIES.items()
    ]


@hookimpl
def arena_envs() -> list[Component]:
    return [
        Component("practice", "Two tiny games to try plugins on.", "arena_devkit.practice:Practice")
    ]

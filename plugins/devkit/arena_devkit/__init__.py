"""Tools to try a task before hours are spent on it."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_commands() -> list[Component]:
    summary = "Try a game and its reward before training on it."
    return [Component("check", summary, "arena_devkit.command:check_command")]

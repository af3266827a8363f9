"""Atari 2600 games, on the Arcade Learning Environment."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_envs() -> list[Component]:
    summary = "Atari 2600 games. Their ROMs come with ale-py."
    return [Component("atari", summary, "arena_atari.backend:Atari", requires=("ale_py",))]

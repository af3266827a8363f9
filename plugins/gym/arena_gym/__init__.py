"""Any registered Gymnasium environment as a game."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_envs() -> list[Component]:
    return [Component("gym", "Gymnasium's environments.", "arena_gym.backend:Gym")]

"""World Models (Ha and Schmidhuber 2018): vision, memory, and a small controller on top."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_agents() -> list[Component]:
    summary = "Learns to see and to predict, then evolves a controller in the game or in its dream."
    target = "arena_world_models.agent:WorldModels"
    return [Component("world-models", summary, target, requires=("torch", "cma"))]


@hookimpl
def arena_commands() -> list[Component]:
    summary = "Show what a world model sees and imagines."
    return [Component("dream", summary, "arena_world_models.dream.command:dream_command")]

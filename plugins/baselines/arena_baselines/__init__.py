"""Agents that never look at the screen, to measure others against."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_agents() -> list[Component]:
    return [
        Component("random", "Picks each action at random.", "arena_baselines.blind:Random"),
        Component("idle", "Presses nothing.", "arena_baselines.blind:Idle"),
        Component("jerk", "Runs right, and replays what did best.", "arena_baselines.jerk:Jerk"),
    ]

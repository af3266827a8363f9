"""Monte Carlo policy gradient."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_agents() -> list[Component]:
    summary = "Policy gradient on whole games, with one hidden layer."
    return [Component("reinforce", summary, "arena_reinforce.agent:Reinforce", requires=("torch",))]

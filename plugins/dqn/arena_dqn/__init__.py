"""Deep Q-learning."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_agents() -> list[Component]:
    summary = "Deep Q-learning, tuned to learn in minutes on a laptop."
    return [Component("dqn", summary, "arena_dqn.agent:DQN", requires=("torch", "zstandard"))]

"""Actor-critic agents."""

from arena.hooks import Component, hookimpl

_SUMMARIES = {
    "a2c": "Advantage actor-critic: one update for each short rollout.",
    "a3c": "Advantage actor-critic in worker processes that share one network.",
    "ppo": "Proximal policy optimisation, for discrete and continuous actions.",
}


@hookimpl
def arena_agents() -> list[Component]:
    return [
        Component(name, summary, f"arena_actor_critic.{name}:{name.upper()}", requires=("torch",))
        for name, summary in _SUMMARIES.items()
    ]

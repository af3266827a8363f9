"""What the agents that learn from rollouts have in common."""

from typing import Any, ClassVar

from arena.contracts import Context
from arena_torch.descent import Descent
from arena_torch.policies import ActorCritic
from arena_torch.policy_gradient import PolicyAgent


def descent_for(network: ActorCritic, settings: Any) -> Descent:
    return Descent(
        network, settings.learning_rate, settings.max_gradient, settings.whitened_updates
    )


class RolloutAgent(PolicyAgent):
    optimiser: Descent
    ranges: ClassVar = {**PolicyAgent.ranges, "agent.gae_lambda": "0.7..1.0"}

    def __init__(self, settings: Any, context: Context) -> None:
        kept = context.count * settings.rollout
        batch = min(getattr(settings, "batch", kept), kept)
        super().__init__(settings, context, batch=batch, kept=kept, key="agent.rollout")
        self.optimiser = descent_for(self.network, settings)

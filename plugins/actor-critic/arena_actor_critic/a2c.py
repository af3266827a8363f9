"""A2C (Mnih et al. 2016, without the asynchrony): a short rollout, then one update."""

from collections.abc import Generator
from typing import ClassVar

from torch import Tensor

from arena.contracts import Metrics
from arena_actor_critic.agents import RolloutAgent
from arena_actor_critic.rollouts import Rollout, RolloutSettings, rollouts
from arena_torch import devices
from arena_torch.policies import ActorCritic
from arena_torch.policy_gradient import policy_loss


def a2c_loss(
    network: ActorCritic, settings: RolloutSettings, rollout: Rollout
) -> tuple[Tensor, Metrics]:
    observations, choices, returns, advantages, _ = rollout
    scaled = advantages / network.critic.spread
    return policy_loss(network, settings, observations, choices, returns, scaled)


class A2C(RolloutAgent):
    name = "a2c"
    Settings = RolloutSettings
    usual: ClassVar = {"env.count": 16, "agent.learning_rate": 5e-4}
    on_vectors: ClassVar = {"agent.units": 64, "agent.whitened_updates": 0, "agent.greedy": True}

    def train(self) -> Generator[Metrics]:
        context, network = self.context, self.network
        metrics: Metrics = {}
        with devices.tuned(context.device, threads=1):
            for rollout in rollouts(network, context.open(), self.settings, self.random):
                if rollout:
                    network.adapt(rollout.observations, rollout.returns)
                    loss, figures = a2c_loss(network, self.settings, rollout)
                    metrics = {**figures, **self.optimiser.step(loss, network)}
                yield metrics

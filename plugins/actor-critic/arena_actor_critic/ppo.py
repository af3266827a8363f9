"""PPO (Schulman et al. 2017): a rollout, then several passes over it in small steps."""

import math
from collections.abc import Generator
from typing import ClassVar

import attrs
import numpy as np

from arena.contracts import Metrics
from arena.settings import setting
from arena_actor_critic.agents import RolloutAgent
from arena_actor_critic.rollouts import Rollout, RolloutSettings, rollouts
from arena_torch import devices
from arena_torch.policy_gradient import policy_loss
from arena_torch.settings import RESUME


@attrs.frozen(kw_only=True)
class Settings(RolloutSettings):
    epochs: int = setting(3, "Passes over each rollout.", low=1, high=1000, open_to=RESUME)
    batch: int = setting(256, "Samples in an update.", low=1, high=65_536, open_to=RESUME)
    clip: float = setting(
        0.2,
        "A choice's chance gains nothing by moving more than this share.",
        low=0,
        open_to=RESUME,
    )


class PPO(RolloutAgent):
    name = "ppo"
    continuous = True
    Settings = Settings
    usual: ClassVar = {"env.count": 16, "agent.rollout": 64, "agent.learning_rate": 5e-4}
    on_cuda: ClassVar = {"env.count": 32, "agent.batch": 512}
    on_vectors: ClassVar = {
        "agent.units": 64,
        "agent.epochs": 6,
        "agent.entropy": 0.0,
        "agent.learning_rate": 3e-4,
        "agent.whitened_updates": 0,
        "agent.greedy": True,
    }

    def train(self) -> Generator[Metrics]:
        context = self.context
        metrics: Metrics = {}
        with devices.tuned(context.device, threads=1):
            for rollout in rollouts(self.network, context.open(), self.settings, self.random):
                if rollout:
                    with devices.using(context.cores if context.spaces.shows_pictures else 1):
                        metrics = self._learn(rollout)
                yield metrics

    def _learn(self, rollout: Rollout) -> Metrics:
        settings, network, size = self.settings, self.network, len(rollout.returns)
        network.adapt(rollout.observations, rollout.returns)
        centred = rollout.advantages - rollout.advantages.mean()
        rollout = rollout._replace(advantages=centred / (centred.square().mean().sqrt() + 1e-6))
        for _ in range(settings.epochs):
            order = self.random.permutation(size)
            for part in map(
                network.tensor, np.array_split(order, math.ceil(size / settings.batch))
            ):
                *sample, log_chances = (column.index_select(0, part) for column in rollout)
                loss, figures = policy_loss(
                    network, settings, *sample, clip=(log_chances, settings.clip)
                )
                count = self.optimiser.step(loss, network)
        return {**figures, **count}

"""What the agents that learn a policy share: settings, the loss, and saving."""

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs
import numpy as np
import torch
from gymnasium.spaces import Box
from torch import Tensor

from arena.contracts import Arrays, Context, Earlier, Metrics, Policy, Snapshot, Spaces
from arena.settings import setting
from arena_torch import devices
from arena_torch.agents import TorchAgent, count_actions, training_bytes
from arena_torch.arrays import prefixed, restore, to_arrays
from arena_torch.descent import Descent
from arena_torch.optimisers import RMSProp
from arena_torch.policies import ActorCritic, NetworkPolicy, count_outputs
from arena_torch.settings import RESUME, LearnerSettings


@attrs.frozen(kw_only=True)
class PolicySettings(LearnerSettings):
    gamma: float = setting(0.99, "Discount for each step.", low=0, high=1, open_to=RESUME)
    entropy: float = setting(0.01, "Bonus for keeping the choices open.", low=0, open_to=RESUME)
    value_weight: float = setting(0.5, "Weight of the values' error.", low=0, open_to=RESUME)
    greedy: bool = setting(
        False, "In evaluation, take the likeliest action.", open_to=("resume", "eval")
    )


def policy_loss(
    network: ActorCritic,
    settings: PolicySettings,
    observations: Tensor,
    choices: Tensor,
    returns: Tensor,
    advantages: Tensor | None = None,
    *,
    clip: tuple[Tensor, float] | None = None,
) -> tuple[Tensor, Metrics]:
    """The policy gradient's loss (Williams 1992), with an entropy bonus and the values' error.

    By default the advantages are the returns less the values as they are now. `clip` gives the
    logarithms of the chances that the choices had when they were made, and how far their ratios
    may move, for PPO's objective (Schulman et al. 2017).
    """
    policy, values = network(observations)
    log_chances = policy.log_prob(choices)
    if advantages is None:
        advantages = (returns - values.detach()) / network.critic.spread
    if clip is None:
        gains = log_chances * advantages
    else:
        gains = clipped_gains((log_chances - clip[0]).exp(), advantages, clip[1])
    entropy, error = policy.entropy().mean(), network.critic.loss(values, returns)
    loss = settings.value_weight * error - settings.entropy * entropy - gains.mean()
    figures = torch.stack([loss, entropy, values.mean()]).tolist()
    return loss, dict(zip(("loss", "entropy", "value"), figures, strict=True))


def clipped_gains(ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    return torch.minimum(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages)


class PolicyAgent(TorchAgent):
    name: ClassVar[str]
    continuous: ClassVar[bool] = False
    default_steps = 3_000_000
    ranges: ClassVar[Mapping[str, str]] = {
        "agent.learning_rate": "1e-4..3e-3",
        "agent.entropy": "1e-4..0.03",
    }
    optimiser: Descent | RMSProp

    def __init__(self, settings: Any, context: Context, *, batch: int, kept: int, key: str) -> None:
        """An update takes `batch` samples, out of `kept` steps, whose number `key` sets."""
        super().__init__(settings, context)
        spaces, device = context.spaces, context.device
        if not (self.continuous and isinstance(spaces.action, Box)):
            count_actions(spaces, self.name)
        size = training_bytes(settings, spaces, count_outputs(spaces), batch)
        size += 2 * kept * spaces.observation.low.nbytes
        remedy = f"{key}, env.count, agent.units or agent.frame"
        devices.require_memory(device, size, "Learning", remedy)
        self.network = ActorCritic(settings, spaces, context.seed).to(device)
        self.random = np.random.default_rng(context.seed)

    def save(self) -> Snapshot:
        return Snapshot(
            weights=to_arrays(self.network.state_dict()),
            arrays=to_arrays(prefixed("optimiser", self.optimiser.tensors())),
            values={"random": self.random.bit_generator.state},
        )

    def load(self, snapshot: Snapshot) -> None:
        restore(self.network.state_dict(), snapshot.weights, exactly=True)
        restore(prefixed("optimiser", self.optimiser.tensors()), snapshot.arrays)
        self.random.bit_generator.state = snapshot.values["random"]

    def inherit(self, earlier: Earlier) -> None:
        restore(self.network.state_dict(), earlier.weights, exactly=True)

    @classmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        size = training_bytes(settings, spaces, count_outputs(spaces), batch=1)
        devices.require_memory("cpu", size, "This run's network", "agent.units in a new run")
        network = ActorCritic(settings, spaces, seed)
        restore(network.state_dict(), weights)
        random = None if settings.greedy else np.random.default_rng(seed)
        return NetworkPolicy(network, random, device)

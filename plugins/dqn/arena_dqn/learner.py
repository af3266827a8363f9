"""One update: sample from the replay, build targets, and step towards them."""

import copy

import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from arena_dqn.network import QNetwork
from arena_dqn.replay import Replay, Sample
from arena_dqn.settings import Settings
from arena_torch.adam import Adam
from arena_torch.arrays import prefixed
from arena_torch.graphs import Graphed
from arena_torch.returns import q_target

MEAN_FRAME_SAMPLES = 512


def q_loss(
    online: QNetwork, target: QNetwork, sample: Sample, *, double: bool, action_gap: float
) -> tuple[Tensor, Tensor]:
    """The Huber loss of a sample, and the mean value of its best actions.

    `action_gap` sets advantage learning (Bellemare et al. 2016), which widens the gaps between
    actions, so that the network's errors less often reorder them.
    """
    values = online(sample.observations)
    chosen = values.gather(1, sample.actions[:, None]).squeeze(1)
    with torch.no_grad():
        best = values.amax(1)
        after = target(sample.next_observations)
        choosers = online(sample.next_observations) if double else after
        goal = q_target(sample.returns, sample.discounts, after, choosers)
        goal -= action_gap * (best - chosen)
    return (smooth_l1_loss(chosen, goal, reduction="none") * sample.weights).mean(), best.mean()


class Learner:
    def __init__(
        self, settings: Settings, network: QNetwork, replay: Replay, seed: int, device: str
    ) -> None:
        self._settings, self._replay = settings, replay
        self.online = network.to(device)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self._weights: list[Tensor] = list(self.online.parameters())
        self._target_weights: list[Tensor] = list(self.target.parameters())
        self._adam = Adam(self._weights, settings.learning_rate, epsilon=0.005 / settings.batch)
        self.generator = torch.Generator(device).manual_seed(seed)
        self.updates = 0
        self.averages = torch.zeros(2, device=device)
        """Of the loss and of the best action's value, over about the last 100 updates."""
        self._learn = Graphed(self._sample_and_step, device, self.generator)

    def update(self) -> None:
        if not self.updates:
            observations = self._sample(MEAN_FRAME_SAMPLES).observations
            self.online.encoder.centre_on(observations)
            self.target.encoder.centre_on(observations)
        self._learn()
        self.updates += 1
        if self.updates % self._settings.target_every == 0:
            with torch.no_grad():
                torch._foreach_lerp_(
                    self._target_weights, self._weights, self._settings.target_rate
                )

    def tensors(self) -> dict[str, Tensor]:
        return {
            **prefixed("online", self.online.state_dict()),
            **prefixed("target", self.target.state_dict()),
            **prefixed("adam", self._adam.tensors()),
            "averages": self.averages,
        }

    def _sample(self, size: int) -> Sample:
        places = self._replay.draw(size, self.generator)
        return self._replay.sample(*places, self._settings.n_step, self._settings.gamma)

    def _sample_and_step(self) -> None:
        settings = self._settings
        loss, value = q_loss(
            self.online,
            self.target,
            self._sample(settings.batch),
            double=settings.double,
            action_gap=settings.action_gap,
        )
        self._adam.minimise(loss)
        self.averages.lerp_(torch.stack([loss.detach(), value]), 0.01)

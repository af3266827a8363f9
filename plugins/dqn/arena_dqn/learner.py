"""One update: sample from the replay, build targets, and step towards them."""

import copy
import functools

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
from arena_torch.shampoo import Shampoo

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
        rate, epsilon = settings.learning_rate, 0.005 / settings.batch
        matrices: list[Tensor] = [each for each in network.encoder.parameters() if each.ndim > 1]
        others = [each for each in self._weights if all(each is not m for m in matrices)]
        self._others = Adam(others, rate, epsilon)
        self._early, self._late = Shampoo(matrices, rate), Adam(matrices, rate, epsilon)
        self.generator = torch.Generator(device).manual_seed(seed)
        self.updates = 0
        self.averages = torch.zeros(2, device=device)
        """Of the loss and of the best action's value, over about the last 100 updates."""
        self._learn_early, self._learn_late = (
            Graphed(functools.partial(self._sample_and_step, optimiser), device, self.generator)
            for optimiser in (self._early, self._late)
        )

    def update(self) -> None:
        # Inherited weights keep the mean frame that they were learnt with.
        if not self.updates and not self.online.encoder.mean.any():
            observations = self._sample(MEAN_FRAME_SAMPLES).observations
            self.online.encoder.centre_on(observations)
            self.target.encoder.centre_on(observations)
        # Whitening finds the moving things early. Kept on, it memorises single games.
        if self.updates < self._settings.whitened_updates:
            self._learn_early()
            self._early.maintain(self.updates)
        else:
            self._learn_late()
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
            **prefixed("others", self._others.tensors()),
            **prefixed("early", self._early.tensors()),
            **prefixed("late", self._late.tensors()),
            "averages": self.averages,
        }

    def _sample(self, size: int) -> Sample:
        places = self._replay.draw(size, self.generator, self._settings.newest)
        return self._replay.sample(*places, self._settings.n_step, self._settings.gamma)

    def _sample_and_step(self, matrices: Shampoo | Adam) -> None:
        settings = self._settings
        loss, value = q_loss(
            self.online,
            self.target,
            self._sample(settings.batch),
            double=settings.double,
            action_gap=settings.action_gap,
        )
        for weight in self._weights:
            weight.grad = None
        torch.autograd.backward(loss)
        self._others.step()
        matrices.step()
        self.averages.lerp_(torch.stack([loss.detach(), value]), 0.01)

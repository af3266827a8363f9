"""One update: sample from the replay, build targets, and step towards them."""

import copy
import functools
import math
from collections import defaultdict

import torch
from torch import Tensor

from arena_dqn.horizon import fitting_n_step
from arena_dqn.jitter import Jitter
from arena_dqn.losses import categorical_loss, huber_loss
from arena_dqn.network import QNetwork
from arena_dqn.priorities import CANDIDATES_PER_SAMPLE, Priorities
from arena_dqn.replay import Replay, Sample
from arena_dqn.settings import Settings
from arena_torch.arrays import prefixed
from arena_torch.encoders import PixelEncoder
from arena_torch.graphs import Graphed
from arena_torch.optimisers import ShampooThenAdam

MEAN_FRAME_SAMPLES = 512
FULL_PACE_UPDATES = 8_000


def falling_pace(updates: int, least: float) -> float:
    """Large steps find a way to play. Kept on, each of them disturbs it."""
    return max(least, FULL_PACE_UPDATES / max(updates, FULL_PACE_UPDATES))


class Learner:
    def __init__(
        self, settings: Settings, network: QNetwork, replay: Replay, seed: int, device: str
    ) -> None:
        self._settings, self._replay = settings, replay
        self.online = network.to(device)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self._weights: list[Tensor] = list(self.online.parameters())
        self._target_weights: list[Tensor] = list(self.target.parameters())
        self._decaying: list[Tensor] = [
            each
            for name, each in network.named_parameters()
            if each.ndim > 1 and name.endswith("weight")  # Not learnt noise, which explores.
        ]
        whitened = math.inf if settings.whitened_updates is None else settings.whitened_updates
        self._optimiser = ShampooThenAdam(
            network, settings.learning_rate, 0.005 / settings.batch, whitened
        )
        self._loss = huber_loss if settings.atoms == 1 else categorical_loss
        self._priorities = None
        if settings.prioritised:
            self._priorities = Priorities(replay, settings.prioritised, settings.correction)
        self.generator = torch.Generator(device).manual_seed(seed)
        pixels = round(settings.shift * settings.frame)
        self.jitter = Jitter(pixels, self.generator)
        if pixels and isinstance(network.encoder, PixelEncoder):
            network.encoder.augment = self.jitter
        self._gamma, self._pace = (torch.zeros((), device=device) for _ in range(2))
        self.updates = 0
        self.averages = torch.zeros(2, device=device)
        """Of the loss and of the best action's value, over about the last 100 updates."""
        self._graphs: dict[tuple[bool, int], Graphed] = defaultdict(
            functools.partial(Graphed, device, self.generator)
        )

    def update(self, gamma: float) -> None:
        pace = falling_pace(self.updates, self._settings.last_pace)
        self._gamma.fill_(gamma)
        self._pace.fill_(pace)
        n_step = self._settings.n_step or fitting_n_step(self.updates)
        if not self.updates:
            observations = self._sample(*self._draw(MEAN_FRAME_SAMPLES), n_step).observations
            self.online.encoder.centre_on(observations)
            self.target.encoder.centre_on(observations)
        phase = self.updates < self._optimiser.early_updates, n_step
        self._graphs[phase](lambda: self._sample_and_step(*phase))
        self._optimiser.maintain(self.updates)
        self.updates += 1
        self._follow_up(pace)

    def figures(self) -> dict[str, float]:
        loss, value, luck = torch.cat([self.averages, self.jitter.luck[None]]).tolist()
        return {"loss": loss, "value": value, "luck": luck}

    def tensors(self) -> dict[str, Tensor]:
        return {
            **prefixed("online", self.online.state_dict()),
            **prefixed("target", self.target.state_dict()),
            **self._optimiser.tensors(),
            **prefixed("priorities", self._priorities.tensors() if self._priorities else {}),
            "averages": self.averages,
        }

    @torch.no_grad()
    def _follow_up(self, pace: float) -> None:
        """Shrink the weights, and move the target's towards them."""
        settings = self._settings
        # Decay slows along with the steps, or smaller weights would make the steps count as much.
        if decay := (pace * settings.weight_decay) * (pace * settings.learning_rate):
            torch._foreach_mul_(self._decaying, 1 - decay)
        if self.updates % settings.target_every == 0:
            torch._foreach_lerp_(self._target_weights, self._weights, pace * settings.target_rate)

    def _draw(self, size: int) -> tuple[Tensor, Tensor]:
        return self._replay.draw(size, self.generator, self._settings.newest)

    def _sample(self, games: Tensor, positions: Tensor, n_step: int) -> Sample:
        return self._replay.sample(games, positions, n_step, self._gamma)

    def _sample_and_step(self, early: bool, n_step: int) -> None:
        settings, priorities = self._settings, self._priorities
        weights: Tensor | float = 1
        if priorities:
            candidates = self._draw(CANDIDATES_PER_SAMPLE * settings.batch)
            games, positions, weights = priorities.choose(
                *candidates, settings.batch, self.generator
            )
        else:
            games, positions = self._draw(settings.batch)
        sample = self._sample(games, positions, n_step)
        self.online.shuffle_noise(self.generator)
        self.target.shuffle_noise(self.generator)
        fit = self._loss(
            self.online, self.target, sample, double=settings.double, action_gap=settings.action_gap
        )
        if priorities:
            priorities.record(games, positions, fit.priorities * sample.weights)
        self.jitter.observe(fit.errors * sample.weights, fit.best)
        loss = (fit.losses * sample.weights * weights).mean()
        for weight in self._weights:
            weight.grad = None
        torch.autograd.backward(loss)
        self._optimiser.step(early, self._pace)
        self.averages.lerp_(torch.stack([loss.detach(), fit.best.mean()]), 0.01)

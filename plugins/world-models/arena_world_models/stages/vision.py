"""Vision: learn to squeeze a frame into z, to draw it again, and to see what is coming."""

import functools
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from arena.contracts import Array, Arrays
from arena_world_models.model.foresight import HINDSIGHT
from arena_world_models.model.outcome import unit_of
from arena_world_models.model.vision import Vision, divergence
from arena_world_models.reels import around
from arena_world_models.stages.fitting import Fitting
from arena_world_models.stages.stage import Turn

JUDGED_BATCHES = 8
MEAN_FRAME_SAMPLES = 1000


class LearnToSee(Fitting[Vision]):
    name = "vision"
    headline = "vision_error"

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn, turn.shop.model.vision)

    @property
    def wanted(self) -> float:
        return self.settings.vision_updates or self.unless_timed(4_000)

    def run(self) -> Iterator[None]:
        self.shop.latents.all = []
        return self.fit()

    def losses(self) -> Iterator[Tensor]:
        settings, random = self.settings, self.random()
        for window, rows in self.shop.frames.windows(random):
            if not self.done:
                self._fit_scales(window, random)
            while rows > 0:
                picks = random.integers(len(window["first"]), size=settings.vision_batch)
                error, nats, foresight = self._errors(self.learner, window, picks, random)
                # As in the paper, the KL term has a floor.
                floored = nats.clamp(settings.kl_floor * settings.latent).mean()
                yield error + settings.kl_weight * floored + settings.foresight_weight * foresight
                rows -= len(picks)
            del window

    def judge(self) -> dict[str, float]:
        window, random = self._held_out, np.random.default_rng(self.context.seed)
        size = JUDGED_BATCHES, self.settings.vision_batch
        figures = [
            torch.stack([each.mean() for each in self._errors(self.part, window, picks, random)])
            for picks in random.integers(len(window["first"]), size=size)
        ]
        error, nats, foresight = torch.stack(figures).mean(0).tolist()
        return {
            "vision_error": 255 * (error / self.part.mean.numel()) ** 0.5,
            "vision_nats": nats,
            "foresight_error": foresight,
        }

    def _errors(
        self, vision: Vision, window: Arrays, picks: Array, random: np.random.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Squared error, summed over pixels from 0 to 1; each frame's nats; foresight's error."""
        model = self.shop.model
        frames = model.tensor(window["frames"][picks])
        means, log_spreads = vision.encode(frames)
        noise = model.tensor(random.standard_normal(means.shape, np.float32))
        latents = means + log_spreads.exp() * noise
        error = mse_loss(vision.decode(latents), frames.float(), reduction="sum") / 255**2

        rows, inside = around(window["first"], picks, HINDSIGHT, self.settings.foresight)
        real, ahead = model.tensor(inside), rows[HINDSIGHT:]
        codes = model.actions.encode(window["actions"][rows]) * real[..., None]
        truth = (model.tensor(window[name][ahead]).float() for name in ("rewards", "over"))
        rewards, over = vision.foresight.outcome.errors(vision.foresight(latents, codes), *truth)
        foresight = ((rewards / 2 + over) * real[HINDSIGHT:]).sum()
        return error / len(picks), divergence(means, log_spreads).sum(1), foresight / len(picks)

    def _fit_scales(self, window: Arrays, random: np.random.Generator) -> None:
        tensor, frames = self.shop.model.tensor, window["frames"]
        self.set_buffer("foresight.outcome.unit", unit_of(tensor(window["rewards"])))
        if not self.part.mean.any():
            sample = frames[random.integers(len(frames), size=MEAN_FRAME_SAMPLES)]
            self.set_buffer("mean", tensor(sample.mean(0, np.float32)))

    @functools.cached_property
    def _held_out(self) -> Arrays:
        reels, random = self.shop.frames, np.random.default_rng(self.context.seed)
        return reels.draw(reels.held_out, 8 * reels.longest, random)

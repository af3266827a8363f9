"""Vision: learn to squeeze a frame into z, and to draw it again."""

import functools
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from arena_world_models.model.vision import Vision, divergence
from arena_world_models.stages.fitting import Fitting
from arena_world_models.stages.stage import Turn

JUDGED_BATCHES = 8
MEAN_FRAME_SAMPLES = 1000


class LearnToSee(Fitting[Vision]):
    name = "vision"
    time_share = 2
    headline = "vision_error"

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn, turn.shop.model.vision)

    @property
    def wanted(self) -> float:
        return self.settings.vision_updates

    def run(self) -> Iterator[None]:
        self.shop.latents.all = []
        return self.fit()

    def losses(self) -> Iterator[Tensor]:
        settings, tensor, random = self.settings, self.shop.model.tensor, self.random()
        for window, rows in self.shop.frames.windows(random):
            frames = window["frames"]
            if not self.part.mean.any():
                sample = frames[random.integers(len(frames), size=MEAN_FRAME_SAMPLES)]
                self.set_buffers(mean=tensor(sample.mean(0, np.float32)))
            while rows > 0:
                batch = tensor(frames[random.integers(len(frames), size=settings.vision_batch)])
                noise = random.standard_normal((len(batch), settings.latent), np.float32)
                means, log_spreads = self.learner.encode(batch)
                drawn = self.learner.decode(means + log_spreads.exp() * tensor(noise))
                # As in the paper: summed over pixels from 0 to 1, with a floor under the KL term.
                error = mse_loss(drawn, batch.float(), reduction="sum") / (255**2 * len(batch))
                nats = (
                    divergence(means, log_spreads).sum(1).clamp(settings.kl_floor * settings.latent)
                )
                yield error + settings.kl_weight * nats.mean()
                rows -= len(batch)
            del window, frames

    def judge(self) -> dict[str, float]:
        figures = []
        for batch in self._held_out:
            means, log_spreads = self.part.encode(batch)
            error = mse_loss(self.part.decode(means).clamp(0, 255), batch.float())
            figures.append(torch.stack([error, divergence(means, log_spreads).sum(1).mean()]))
        error, nats = torch.stack(figures).mean(0)
        return {"vision_error": error.sqrt().item(), "vision_nats": nats.item()}

    @functools.cached_property
    def _held_out(self) -> Tensor:
        reels, random = self.shop.frames, np.random.default_rng(self.context.seed)
        frames = reels.draw(reels.held_out, 8 * reels.longest, random)["frames"]
        picks = random.integers(len(frames), size=(JUDGED_BATCHES, self.settings.vision_batch))
        return self.shop.model.tensor(frames[picks])

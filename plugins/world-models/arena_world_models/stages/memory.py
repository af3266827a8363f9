"""Memory: encode the data set, then learn what follows each step."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from arena.contracts import Arrays
from arena_torch import devices
from arena_world_models.model.memory import Memory
from arena_world_models.passages import Passage, passages
from arena_world_models.stages.fitting import Fitting
from arena_world_models.stages.stage import Turn

JUDGED_PASSAGES = 8
ENCODING_SHARE = 0.5
"""Of the stage's time. The reels that are left by then go unused."""


class LearnToPredict(Fitting[Memory]):
    name = "memory"
    time_share = 2
    headline = "memory_error"

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn, turn.shop.model.memory)
        self.learner.lstm.flatten_parameters()

    @property
    def wanted(self) -> float:
        return self.settings.memory_updates

    def run(self) -> Iterator[None]:
        frames, latents = self.shop.frames, self.shop.latents
        for reel in frames.all[len(latents.all) :]:
            if len(latents.all) > 1 and (self.done or self.spent > ENCODING_SHARE):
                break
            latents.all.append(latents.write(self._encoded(frames.read([reel]))))
            yield
        yield from self.fit()

    def losses(self) -> Iterator[Tensor]:
        settings, random = self.settings, self.random()
        for window, rows in self.shop.latents.windows(random):
            if not self.done:
                self._fit_scales(window)
            for passage in self._passages(self.learner, window, random, noisy=True):
                surprise, *outcomes = _errors(passage, self.learner.reward_unit)
                yield surprise + settings.outcome_weight * sum(outcomes)
                if (rows := rows - passage.real.numel()) <= 0:
                    break

    def judge(self) -> dict[str, float]:
        random = np.random.default_rng(self.context.seed)
        judged = self._passages(self.part, self._held_out, random, noisy=False)
        figures = []
        for passage in itertools.islice(judged, JUDGED_PASSAGES):
            guesses = passage.forecast.latents.mean, passage.latents
            misses = [
                ((each - passage.next_latents).square().sum(2) * passage.goes_on).sum()
                for each in guesses
            ]
            figures.append(torch.stack([*misses, *_errors(passage, self.part.reward_unit)]))
        own, unchanged, surprise, rewards, over = torch.stack(figures).mean(0).tolist()
        return {
            "memory_error": (own + 1e-6) / (unchanged + 1e-6),
            "memory_nats": surprise,
            "reward_error": rewards,
            "over_nats": over,
        }

    @functools.cached_property
    def _held_out(self) -> Arrays:
        reels = self.shop.latents
        return reels.draw(
            reels.held_out, 32 * reels.longest, np.random.default_rng(self.context.seed)
        )

    def _passages(
        self, memory: Memory, window: Arrays, random: np.random.Generator, noisy: bool
    ) -> Iterator[Passage]:
        shape = self.settings.sequence, self.settings.memory_batch
        return passages(memory, self.shop.model.actions, window, shape, random, noisy=noisy)

    @torch.no_grad()
    def _encoded(self, reel: Arrays) -> Arrays:
        model, columns = self.shop.model, dict(reel)
        batches = torch.split(model.tensor(columns.pop("frames")), self.settings.vision_batch)
        with devices.using(self.threads):
            means, log_spreads = map(
                torch.cat, zip(*map(model.vision.encode, batches), strict=True)
            )
        latents = {"means": means, "spreads": log_spreads.exp()}
        return columns | {name: each.half().cpu().numpy() for name, each in latents.items()}

    def _fit_scales(self, window: Arrays) -> None:
        tensor = self.shop.model.tensor
        signal, noise = (
            np.square(window[name], dtype=np.float32).mean(0) for name in ("means", "spreads")
        )
        unit = np.sqrt(np.square(window["rewards"]).mean()) or 1
        self.set_buffers(
            persistence=tensor(signal / (signal + noise + 1e-12)),
            reward_unit=tensor(np.array(unit)),
        )


def _errors(passage: Passage, reward_unit: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Means over the steps: nats for each dimension of z, squared reward, nats for game over."""
    forecast = passage.forecast

    def mean(errors: Tensor, counted: Tensor) -> Tensor:
        return (errors * counted).sum() / counted.sum().clamp(min=1)

    surprise = -forecast.latents.log_likelihood(passage.next_latents).mean(2)
    rewards = ((forecast.rewards - passage.rewards) / reward_unit).square()
    over = binary_cross_entropy_with_logits(forecast.over_logits, passage.over, reduction="none")
    return mean(surprise, passage.goes_on), mean(rewards, passage.real), mean(over, passage.real)

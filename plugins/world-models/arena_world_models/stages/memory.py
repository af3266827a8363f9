"""Memory: encode the data set, then learn what follows each step."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from arena.contracts import Arrays
from arena_torch import devices
from arena_torch.returns import advantages
from arena_world_models.model.memory import Memory, Outlook
from arena_world_models.model.outcome import unit_of
from arena_world_models.passages import Passage, passages
from arena_world_models.stages.fitting import Fitting
from arena_world_models.stages.stage import Turn

JUDGED_PASSAGES = 8
ENCODING_SHARE = 0.3
"""Of the stage's time. The oldest reels, if they are left by then, go unused."""
LAMBDA = 0.8
"""How far the returns that it learns trust rewards over its own outlook."""


class LearnToPredict(Fitting[Memory]):
    name = "memory"
    headline = "memory_error"

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn, turn.shop.model.memory)

    @property
    def wanted(self) -> float:
        return self.settings.memory_updates or self.unless_timed(3_000)

    def run(self) -> Iterator[None]:
        frames, latents = self.shop.frames, self.shop.latents
        for reel in frames.newest_first[len(latents.all) :]:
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
                surprise, *outcomes = self._errors(self.learner, passage)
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
            figures.append(torch.stack([*misses, *self._errors(self.part, passage)]))
        own, unchanged, surprise, rewards, over, returns = torch.stack(figures).mean(0).tolist()
        return {
            "memory_error": (own + 1e-6) / (unchanged + 1e-6),
            "memory_nats": surprise,
            "reward_error": rewards,
            "over_nats": over,
            "return_error": returns,
        }

    def _errors(self, memory: Memory, passage: Passage) -> list[Tensor]:
        """Means over the steps: nats for each dimension of z, then reward, game over and return."""
        forecast, outlook = passage.forecast, passage.outlook
        surprise = -forecast.latents.log_likelihood(passage.next_latents).mean(2)
        outcomes = memory.outcome.errors(forecast.outcomes, passage.rewards, passage.over)
        expected = Outlook(*(each[:-1] for each in outlook)).taking(passage.codes)
        best = self.shop.model.actions.best_return(outlook).detach()
        rewards, gamma = passage.rewards / memory.return_unit, self.settings.gamma
        goals = lambda_returns(rewards, best, passage.over, passage.goes_on, gamma)
        returns = (expected - goals).square() / 2
        rest = (_mean(each, passage.real) for each in (*outcomes, returns))
        return [_mean(surprise, passage.goes_on), *rest]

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
        self.set_buffer("persistence", tensor(signal / (signal + noise + 1e-12)))
        self.set_buffer("outcome.unit", unit_of(tensor(window["rewards"])))


def lambda_returns(
    rewards: Tensor, best: Tensor, over: Tensor, goes_on: Tensor, gamma: float
) -> Tensor:
    """Q(λ) (Peng and Williams 1996), with time first. `best` returns go one step further.

    Where a recording just stops, the next state is taken to be as good as the last.
    """
    after = torch.where(goes_on, best[1:], best[:-1]) * (1 - over)
    paid, now, then, ended = (each.cpu().numpy() for each in (rewards, best[:-1], after, ~goes_on))
    return best[:-1] + best.new_tensor(advantages(paid, now, then, ended, gamma, LAMBDA))


def _mean(errors: Tensor, counted: Tensor) -> Tensor:
    return (errors * counted).sum() / counted.sum().clamp(min=1)

"""What a stage is, and how the run's budget is shared out among them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs
import numpy as np
from torch import Tensor

from arena.contracts import Context
from arena_world_models.reels import Reel
from arena_world_models.settings import MAX_ROUNDS, Settings
from arena_world_models.workshop import Workshop


@attrs.frozen
class Turn:
    """One stage's place in a run, with its shares of the budget that is left when it begins."""

    stage: type[Stage]
    shop: Workshop
    place: int
    round: int
    rounds: int
    last: bool
    time_share: float
    step_share: float

    def begin(self) -> Stage:
        return self.stage(self)


def count_rounds(settings: Settings, context: Context) -> int:
    """A longer run has both more rounds and longer ones, as each has its costs of starting."""
    if settings.rounds or settings.evolve_in == "game" or not settings.collect_steps:
        return settings.rounds or 1
    if math.isfinite(context.max_seconds):
        rounds = math.sqrt(context.max_seconds / 60)
    else:
        rounds = context.max_steps / settings.collect_steps
    return round(min(max(rounds, 1), MAX_ROUNDS))


def share_out(stages: Sequence[type[Stage]], rounds: int, shop: Workshop) -> list[Turn]:
    """What one stage leaves unused goes to all that follow. The last has twice its usual time."""
    count = len(stages)
    times = [stage.time_share(shop.settings) for stage in stages]
    times[-1] *= 2
    steps = [stage.step_share(shop.settings) for stage in stages]
    time_shares, step_shares = (
        (each / np.cumsum(each[::-1])[::-1]).tolist() for each in (times, steps)
    )
    return [
        Turn(
            stage=stage,
            shop=shop,
            place=place,
            round=rounds - (count - 1 - place) // 4,
            rounds=rounds,
            last=place == count - 1,
            time_share=time_shares[place],
            step_share=step_shares[place],
        )
        for place, stage in enumerate(stages)
    ]


class Stage(ABC):
    """All that it must go on from is in `counters`, `tensors` and the workshop."""

    name: ClassVar[str]
    headline: ClassVar[str]
    """The figure that tells how well it is doing."""

    def __init__(self, turn: Turn) -> None:
        self.turn, self.shop = turn, turn.shop
        self.settings, self.context = turn.shop.settings, turn.shop.context
        self.counters = {
            "done": 0.0,
            "from_second": self.context.seconds,
            "from_step": self.context.steps,
        }

    @classmethod
    def time_share(cls, settings: Settings) -> float:
        return 1

    @classmethod
    def step_share(cls, settings: Settings) -> float:
        return 0

    @property
    @abstractmethod
    def wanted(self) -> float:
        """The units of work to do, if the budget allows."""

    @abstractmethod
    def run(self) -> Iterator[None]:
        """Yield wherever it is safe to save."""

    def check(self) -> None:  # noqa: B027
        """Refuse, before a new run begins, what it can't work with."""

    def tensors(self) -> dict[str, Tensor]:
        return {}

    def loose_reels(self) -> list[Reel]:
        """Write down the steps that it holds only in memory."""
        return []

    @property
    def done(self) -> int:
        return int(self.counters["done"])

    @property
    def spent(self) -> float:
        """The share of its part of the budget that has gone."""
        context, counters, turn = self.context, self.counters, self.turn
        time = _share(context.seconds, counters["from_second"], context.max_seconds)
        steps = _share(context.steps, counters["from_step"], context.max_steps)
        return max(time / turn.time_share, steps / turn.step_share if turn.step_share else 0)

    @property
    def progress(self) -> float:
        return min(1, max(self.spent, _share(self.done, 0, self.wanted)))

    def unless_timed(self, units: int) -> float:
        """The work to do where no setting says: all that the clock allows, or else so much."""
        return math.inf if math.isfinite(self.context.max_seconds) else units

    def activity(self) -> str:
        rounds, figure = self.turn.rounds, self.shop.figures.get(self.headline)
        text = f"{self.name} {self.progress:.0%}"
        if rounds > 1:
            text = f"round {self.turn.round} of {rounds}, {text}"
        return text if figure is None else f"{text}, {self.headline} {figure:,.6g}"

    def key(self, *numbers: int) -> tuple[int, ...]:
        """Names one use of chance, so that it needs no state to be saved."""
        return self.turn.place, self.done, *numbers

    def random(self, *numbers: int) -> np.random.Generator:
        return np.random.default_rng([self.context.seed, *self.key(*numbers)])


def _share(now: float, start: float, end: float) -> float:
    return (now - start) / (end - start) if end > start else 1

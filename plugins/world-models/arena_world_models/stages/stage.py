"""What a stage is, and how the run's budget is shared out among them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs
import numpy as np
from torch import Tensor

from arena_world_models.reels import Reel
from arena_world_models.settings import Settings
from arena_world_models.workshop import Workshop


@attrs.frozen
class Turn:
    """One stage's place in a run, with the run's totals by which it must end."""

    stage: "type[Stage]"
    shop: Workshop
    place: int
    round: int
    last: bool
    end_seconds: float
    end_steps: float

    def begin(self) -> "Stage":
        return self.stage(self)


def share_out(stages: "Sequence[type[Stage]]", shop: Workshop) -> list[Turn]:
    """What one stage leaves unused goes to the next."""
    context, count = shop.context, len(stages)
    times = np.cumsum([stage.time_share for stage in stages])
    steps = [stage.step_share(shop.settings) for stage in stages]
    return [
        Turn(
            stage=stage,
            shop=shop,
            place=place,
            round=shop.settings.rounds - (count - 1 - place) // 4,
            last=place == count - 1,
            end_seconds=context.max_seconds * float(times[place] / times[-1]),
            end_steps=context.max_steps * sum(steps[: place + 1]) / sum(steps)
            if steps[place]
            else math.inf,
        )
        for place, stage in enumerate(stages)
    ]


class Stage(ABC):
    """All that it must go on from is in `counters`, `tensors` and the workshop."""

    name: ClassVar[str]
    time_share: ClassVar[float]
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
        context, counters = self.context, self.counters
        return max(
            _share(context.seconds, counters["from_second"], self.turn.end_seconds),
            _share(context.steps, counters["from_step"], self.turn.end_steps),
        )

    @property
    def progress(self) -> float:
        return min(1, max(self.spent, _share(self.done, 0, self.wanted)))

    def activity(self) -> str:
        rounds, figure = self.settings.rounds, self.shop.figures.get(self.headline)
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

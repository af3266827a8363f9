"""When a run ends."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from arena import settings
from arena.runs.progress import WINDOW, Tally

Stop = Literal["steps", "time", "score", "signal", "done"]


@attrs.frozen
class Budget:
    """Limits on a whole run, over all its resumptions. The first one met ends it."""

    steps: int | None = settings.setting(None, "Steps to take.", low=1)
    minutes: float | None = settings.setting(None, "Minutes to take.", low=0.001)
    until_score: float | None = settings.setting(None, "Recent mean score to reach.")

    def met(self, tally: Tally) -> dict[str, Stop]:
        """The limits that have been reached, each with the name that a result gives it."""
        met: dict[str, Stop] = {}
        if self.until_score is not None and len(tally.recent) == WINDOW:
            if sum(tally.recent) / WINDOW >= self.until_score:
                met["until_score"] = "score"
        if self.steps and tally.steps >= self.steps:
            met["steps"] = "steps"
        if self.minutes and tally.seconds >= self.minutes * 60:
            met["minutes"] = "time"
        return met

    def extended(self, totals: Mapping[str, Any], tally: Tally) -> Budget:
        """With new totals. Asking for more also lifts any old limit that has been reached."""
        lifted = dict.fromkeys(self.met(tally)) if totals else {}
        return settings.build(Budget, "", settings.plain(self), lifted, totals)

    def or_steps(self, default: int) -> Budget:
        """A score may never be reached, so every run also has a limit on steps or time."""
        return self if self.steps or self.minutes else attrs.evolve(self, steps=default)

    def seconds_left(self, tally: Tally, steps_per_second: float) -> float | None:
        left = []
        if self.minutes:
            left.append(self.minutes * 60 - tally.seconds)
        if self.steps and steps_per_second:
            left.append((self.steps - tally.steps) / steps_per_second)
        return max(0, min(left)) if left else None

    def share_used(self, tally: Tally) -> float:
        by_steps = tally.steps / self.steps if self.steps else 0
        by_time = tally.seconds / 60 / self.minutes if self.minutes else 0
        return min(1, max(by_steps, by_time))

    def __str__(self) -> str:
        limits = [
            f"{self.steps:,} steps" if self.steps else "",
            f"{self.minutes:g} minutes" if self.minutes else "",
            f"a score of {self.until_score:g}" if self.until_score is not None else "",
        ]
        return " or ".join(filter(None, limits))

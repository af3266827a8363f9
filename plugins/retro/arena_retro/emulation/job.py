"""What a worker is told, and the memory that it shares with its pool."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from arena_retro.fight_plan import FightPlan


@attrs.frozen(kw_only=True)
class Job:
    id: str
    rom: Path
    """In a prepared folder, beside the RAM map and the scenario."""
    states: Mapping[str, Path]
    fight: FightPlan | None
    character: str
    buttons: tuple[str, ...]
    combos: tuple[tuple[str, ...], ...]
    variables: tuple[str, ...]
    frame_shape: tuple[int, ...]
    skip: int
    sticky: float
    noops: int

    @property
    def row(self) -> np.dtype[Any]:
        """One game's part of the shared memory."""
        fields = [
            ("action", np.int64),
            ("reward", np.float64),
            ("outcome", np.float64),
            ("variables", np.int64, (len(self.variables),)),
            ("over", np.bool_),
            ("frame", np.uint8, self.frame_shape),
        ]
        return np.dtype(fields, align=True)

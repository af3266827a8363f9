"""What a worker is told, and the memory that it shares with its pool."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from arena_retro.console import Console
from arena_retro.movies import Bk2
from arena_retro.rules.contest import ContestPlan
from arena_retro.rules.fights import FightPlan
from arena_retro.rules.scenarios import Scenario

Rules = FightPlan | ContestPlan | Scenario


@attrs.frozen(kw_only=True)
class Cartridge:
    name: str
    """As stable-retro spells it."""
    rom: Path
    """In a prepared folder, beside the RAM map and any scenario."""
    states: Mapping[str, Path]
    rules: Rules


@attrs.frozen(kw_only=True)
class Job:
    id: str
    console: Console
    cartridges: Mapping[str, Cartridge]
    """For each level. A set may span several games."""
    character: str
    combos: tuple[tuple[str, ...], ...]
    variables: tuple[str, ...]
    frame_shape: tuple[int, ...]
    skip: int
    sticky: float
    noops: int
    movie: Bk2 | None = None
    """To be played in place of the actions that are sent."""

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

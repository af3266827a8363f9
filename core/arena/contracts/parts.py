"""The small parts between a game and an agent."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import attrs

from arena.contracts.backend import Game
from arena.contracts.batch import Array, Variables
from arena.settings import NoSettings


@attrs.frozen
class Transition:
    """One step of each game in a batch, as a shaper sees it."""

    rewards: Array
    """The game's own points, or what the shaper before this one made of them."""
    before: Variables
    after: Variables
    terminated: Array
    truncated: Array
    outcomes: Array
    """1, 0 or -1 where a game with a winner has just ended, and NaN elsewhere."""


class Shaper(ABC):
    """Turns steps into the rewards that an agent learns from. It never affects the score."""

    Settings: ClassVar[type[Any]] = NoSettings
    variables: tuple[str, ...] = ()
    """The game's variables that `shape` reads."""
    needs_winner: ClassVar[bool] = False

    def __init__(self, settings: Any, count: int) -> None:
        self.settings = settings
        self.count = count

    @abstractmethod
    def shape(self, step: Transition) -> Array:
        """One reward for each of the `count` games."""

    def restart(self, games: Array, variables: Variables) -> None:  # noqa: B027
        """Forget what was kept about the games in this mask, which have just started."""


class Reducer(ABC):
    """Chooses the button combinations that an agent picks among."""

    Settings: ClassVar[type[Any]] = NoSettings

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    @abstractmethod
    def combos(self, game: Game) -> Sequence[Sequence[str]]:
        """The buttons, or roles, that each action holds down. An empty one presses nothing."""

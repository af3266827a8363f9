"""Tables of button combinations."""

import itertools
from collections.abc import Iterable, Sequence

import attrs

from arena.contracts import Game, Reducer
from arena.errors import UsageError
from arena.settings import setting

Combos = Sequence[Sequence[str]]


def parse(combos: Iterable[str]) -> Combos:
    """From names such as `DOWN+B` and `NOOP`."""
    return [
        [] if combo.upper() == "NOOP" else [button.strip() for button in combo.split("+")]
        for combo in combos
    ]


class Fighter(Reducer):
    MOVES = (
        *("NOOP", "LEFT", "RIGHT", "UP", "DOWN", "UP+LEFT", "UP+RIGHT", "BLOCK", "DOWN+BLOCK"),
        *("HIGH_PUNCH", "LOW_PUNCH", "HIGH_KICK", "LOW_KICK", "DOWN+HIGH_PUNCH"),
    )

    def combos(self, game: Game) -> Combos:
        if not game.roles:
            raise UsageError(
                f"The reducer fighter needs to know which buttons block and attack, and "
                f"{game.name} doesn't say. Name them with --actions custom."
            )
        return parse(self.MOVES)


class Sonic8(Reducer):
    MOVES = ("NOOP", "LEFT", "RIGHT", "LEFT+DOWN", "RIGHT+DOWN", "DOWN", "DOWN+B", "B")

    def combos(self, game: Game) -> Combos:
        return parse(self.MOVES)


class Full(Reducer):
    def combos(self, game: Game) -> Combos:
        sizes = range(len(game.buttons) + 1)
        return [combo for size in sizes for combo in itertools.combinations(game.buttons, size)]


@attrs.frozen
class CustomSettings:
    combos: tuple[str, ...] = setting((), "The actions, as in NOOP,LEFT,RIGHT,DOWN+B.")


class Custom(Reducer):
    Settings = CustomSettings

    def combos(self, game: Game) -> Combos:
        if not self.settings.combos:
            raise UsageError(
                "The reducer custom needs its actions, as in --set actions.combos=NOOP,LEFT,RIGHT. "
                f"The buttons are {', '.join(game.buttons)}."
            )
        return parse(self.settings.combos)

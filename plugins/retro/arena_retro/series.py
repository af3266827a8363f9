"""Several games with the same rules, played as one."""

from collections.abc import Sequence

import attrs

from arena.contracts import Game
from arena_retro.integration import Integration


def describe(name: str, parts: Sequence[Integration]) -> Game:
    """It has every part's levels, but its sets leave out the parts that have no ROM."""
    games = [part.game for part in parts]
    playable = [part.game for part in parts if not part.obstacle] or games
    return attrs.evolve(
        games[0],
        name=name,
        variables=tuple(v for v in games[0].variables if all(v in g.variables for g in games)),
        levels=tuple(level for game in games for level in game.levels),
        sets={
            kind: tuple(level for game in playable for level in game.sets[kind])
            for kind in games[0].sets
        },
    )

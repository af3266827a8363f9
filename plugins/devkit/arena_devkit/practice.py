"""Games that need no emulator, and that a sound agent learns in seconds."""

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from arena.contracts import Array, Backend, Game, Setup

SIDE = 8
_MOVES = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}

Start = tuple[Array, dict[str, Any]]
Outcome = tuple[Array, float, bool, bool, dict[str, Any]]


class Chase(gymnasium.Env[Array, Any]):
    """Move the white dot to the red one, which pays 1 and ends the game."""

    def __init__(self, setup: Setup) -> None:
        self._moves = [
            sum((_MOVES[each] for each in combo), np.zeros(2, int)) for combo in setup.combos
        ]
        self.observation_space = Box(0, 255, (SIDE, SIDE, 3), np.uint8)
        self.action_space = Discrete(len(self._moves))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        super().reset(seed=seed)
        places = self.np_random.choice(SIDE * SIDE, 2, replace=False)
        self._player, self._goal = np.transpose(np.divmod(places, SIDE))
        return self._picture(), self._variables()

    def step(self, action: int) -> Outcome:
        self._player = (self._player + self._moves[action]).clip(0, SIDE - 1)
        caught = bool((self._player == self._goal).all())
        return self._picture(), float(caught), caught, False, self._variables()

    def _picture(self) -> Array:
        picture = np.zeros((SIDE, SIDE, 3), np.uint8)
        picture[*self._goal], picture[*self._player] = (255, 0, 0), 255
        return picture

    def _variables(self) -> dict[str, Any]:
        distance = abs(self._player - self._goal).sum()
        return {"x": self._player[1], "y": self._player[0], "distance": distance}


class Steer(gymnasium.Env[Array, Array]):
    """Shows a position. The action pushes it, and each step costs its distance from 0."""

    def __init__(self, setup: Setup) -> None:
        self.observation_space = Box(-1, 1, (1,), np.float32)
        self.action_space = Box(-1, 1, (1,), np.float32)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        super().reset(seed=seed)
        self._position = self.np_random.uniform(-1, 1, 1).astype(np.float32)
        return self._position, {}

    def step(self, action: Array) -> Outcome:
        self._position = (self._position + action / 4).clip(-1, 1).astype(np.float32)
        return self._position, -abs(self._position.item()), False, False, {}


_CHASE = Game(
    name="Chase",
    buttons=tuple(_MOVES),
    combos=((), *((button,) for button in _MOVES)),
    variables=("x", "y", "distance"),
    max_frames=30,
    frame_rate=8,
)
_GAMES: dict[str, tuple[Game, type[Chase | Steer]]] = {
    "Chase": (_CHASE, Chase),
    "Steer": (Game(name="Steer", pictures=False, max_frames=20), Steer),
}


class Practice(Backend):
    def games(self) -> Iterable[str]:
        return _GAMES

    def describe(self, name: str) -> Game:
        return _GAMES[name][0]

    def make(self, setup: Setup) -> gymnasium.Env[Any, Any]:
        return _GAMES[setup.game.name][1](setup)

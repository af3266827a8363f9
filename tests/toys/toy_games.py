import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from arena.contracts import Backend, Game


class Catch(gymnasium.Env):
    """A ball falls down one of five columns. Catching it pays 1, and missing it -1."""

    observation_space = Box(0, 255, (6, 5, 3), np.uint8)
    action_space = Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.row, (self.ball, self.paddle) = 0, self.np_random.integers(5, size=2)
        return self.picture(), {}

    def step(self, action):
        self.paddle = np.clip(self.paddle + (0, -1, 1)[action], 0, 4)
        self.row += 1
        over = self.row == 4
        return self.picture(), over * (1 if self.ball == self.paddle else -1), over, False, {}

    def picture(self):
        picture = np.zeros((6, 5, 3), np.uint8)
        picture[self.row, self.ball] = picture[5, self.paddle] = 255
        return picture


class Count(gymnasium.Env):
    """Frame t has brightness t, and pays 10 for action 1. A life goes at frame 2, and the game
    at frame 4, won if the last action was 1."""

    observation_space = Box(0, 255, (2, 2, 3), np.uint8)
    action_space = Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time = 0
        self.start = {"A": 0, "B": 100, "C": 200}[options["level"]]
        return self.picture(), {"time": 0, "lives": 2}

    def step(self, action):
        self.time += 1
        info = {"time": self.time, "lives": 2 - self.time // 2}
        if self.time == 4:
            info["outcome"] = 1 if action else -1
        return self.picture(), 10 * action, self.time == 4, False, info

    def picture(self):
        return np.full((2, 2, 3), self.start + self.time, np.uint8)


class Still(gymnasium.Env):
    """A screen that never changes and pays 1 a step. `Cliff` ends after one; `Plain` never.

    `Void` never ends and never pays."""

    observation_space = Box(0, 255, (2, 2, 3), np.uint8)
    action_space = Discrete(2)

    def __init__(self, ends, pays=1):
        self.ends, self.pays = ends, pays

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros((2, 2, 3), np.uint8), {}

    def step(self, action):
        return np.zeros((2, 2, 3), np.uint8), self.pays, self.ends, False, {}


class Lottery(gymnasium.Env):
    """Lasts 1 step or 50, at even odds, and pays 1 a step. It has vectors and a dial."""

    observation_space = Box(-1, 1, (3,), np.float32)
    action_space = Box(-1, 1, (2,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left = self.np_random.choice([1, 50])
        return np.zeros(3, np.float32), {}

    def step(self, action):
        assert action in self.action_space
        self.left -= 1
        return np.zeros(3, np.float32), 1, self.left == 0, False, {}


class Dial(gymnasium.Env):
    """Shows a number from -2 to 2, and takes away how far the action is from it."""

    observation_space = action_space = Box(-2, 2, (1,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown = self.np_random.uniform(-2, 2, 1).astype(np.float32)
        return self.shown, {}

    def step(self, action):
        return self.shown, -abs(action - self.shown).item(), True, False, {}


GAMES = {
    "Dial": (Game(name="Dial", pictures=False), Dial),
    "Catch": (Game(name="Catch"), Catch),
    "Count": (
        Game(
            name="Count",
            variables=("time", "lives"),
            has_winner=True,
            levels=("A", "B", "C"),
            sets={"train": ("A", "B")},
            default_level="train",
        ),
        Count,
    ),
    "Cliff": (Game(name="Cliff"), lambda: Still(ends=True)),
    "Plain": (Game(name="Plain"), lambda: Still(ends=False)),
    "Void": (Game(name="Void"), lambda: Still(ends=False, pays=0)),
    "Locked": (Game(name="Locked"), None),
    "Lottery": (Game(name="Lottery", pictures=False), Lottery),
}


class Toys(Backend):
    def games(self):
        return GAMES

    def obstacle(self, name):
        return "its ROM is missing" if name == "Locked" else None

    def describe(self, name):
        return GAMES[name][0]

    def make(self, setup):
        return GAMES[setup.game.name][1]()

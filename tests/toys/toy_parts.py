import math

import attrs
import numpy as np

from arena.contracts import Agent, Policy, Reducer, Shaper, Snapshot


class Always(Policy):
    def __init__(self, action):
        self.action = action

    def act(self, observations):
        return np.full(len(observations), self.action)


class Scripted(Agent):
    @attrs.frozen
    class Settings:
        action: int = 1
        done_at: int = 10**9
        nan_loss_at: int = 10**9
        nan_weights_at: int = 10**9
        stage: str = ""

    def train(self):
        games = self.context.open(stage=self.settings.stage)
        games.reset()
        print("Chatter from a plugin.")
        while self.context.steps < self.settings.done_at:
            games.send(np.full(games.count, self.settings.action))
            games.recv()
            yield {"loss": math.nan if self.context.steps >= self.settings.nan_loss_at else 0.5}

    def save(self):
        weight = math.nan if self.context.steps >= self.settings.nan_weights_at else 1
        return Snapshot(weights={"weight": np.array([weight])})

    def load(self, snapshot):
        pass

    @classmethod
    def policy(cls, settings, spaces, weights, *, seed, device):
        return Always(settings.action)


class Clock(Shaper):
    """Pays the time that has passed in this game, by adding up each step's share."""

    variables = ("time",)

    def __init__(self, settings, count):
        super().__init__(settings, count)
        self.passed = np.zeros(count)

    def shape(self, step):
        self.passed += step.after["time"] - step.before["time"]
        return self.passed

    def restart(self, games, variables):
        self.passed[games] = 0


class Vandal(Shaper):
    def shape(self, step):
        step.rewards[:] = 999
        step.outcomes[:] = 1
        return step.rewards


class Lump(Shaper):
    def shape(self, step):
        return step.rewards.sum()


class Pick(Reducer):
    @attrs.frozen
    class Settings:
        combos: tuple[str, ...] = ("", "FIRE")

    def combos(self, game):
        return [combo.split("+") if combo else [] for combo in self.settings.combos]

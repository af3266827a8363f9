"""Plays simple policies side by side, one in each game of a batch."""

import contextlib
import copy
import time

import attrs
import numpy as np

import arena
from arena import machine
from arena.contracts import Spaces, View

MAX_HELD = 24
"""Of more actions than this, a sample is held."""
ENOUGH_GAMES = 5
ENOUGH_STEPS = 1000
VIEW = View(size=(84, 84), colour=False)


@attrs.define
class Trial:
    name: str
    action: object
    """None for random play."""
    finished: list[arena.Episode] = attrs.field(factory=list)
    unfinished: list[arena.Episode] = attrs.field(factory=list)
    rewarded_steps: int = 0
    picture_changed: bool = False

    def mean(self, field: str) -> float:
        """Over whole games, or of the one in progress if none has finished."""
        return float(np.mean([getattr(game, field) for game in self.finished or self.unfinished]))

    @property
    def reward_rate(self) -> float:
        """Shaped reward for each step, which is what an agent that discounts goes by."""
        games = self.finished + self.unfinished
        return sum(game.shaped_return for game in games) / sum(game.length for game in games)


def plan(spaces: Spaces, seed: int) -> list[Trial]:
    idle = spaces.idle_action
    trials = [] if idle is None else [Trial("idle", idle)]
    trials.append(Trial("random", None))
    first = int(getattr(spaces.action, "start", 0))
    held = [(name, first + at) for at, name in enumerate(spaces.action_names) if first + at != idle]
    chosen = sorted(np.random.default_rng(seed).permutation(len(held))[:MAX_HELD])
    return trials + [Trial(f"hold {held[at][0]}", held[at][1]) for at in chosen]


def play(
    task: arena.Task, spaces: Spaces, trials: list[Trial], seed: int, deadline: float
) -> float:
    """Fill in the trials, and return the steps that were taken each second."""

    def collect(_: int, games: list[arena.Episode]) -> None:
        for game in games:
            trials[game.slot].finished.append(game)

    def enough() -> bool:
        return steps >= ENOUGH_STEPS and all(len(each.finished) >= ENOUGH_GAMES for each in trials)

    space = copy.deepcopy(spaces.action)
    space.seed(seed)
    seeds = np.random.default_rng(seed).integers(2**31, size=len(trials))
    with contextlib.closing(arena.GameBatch(task, VIEW, seeds, machine.cores(), collect)) as batch:
        first = batch.reset()
        began, steps = time.monotonic(), 0
        while not steps or not (enough() or time.monotonic() > deadline):
            batch.send(np.array([space.sample() if t.action is None else t.action for t in trials]))
            step = batch.recv()
            steps += 1
            for slot, trial in enumerate(trials):
                trial.rewarded_steps += bool(step.rewards[slot])
                if not trial.picture_changed:
                    trial.picture_changed = bool((step.observations[slot] != first[slot]).any())
        for trial, game in zip(trials, batch.unfinished(), strict=True):
            trial.unfinished.append(game)
        return steps * len(trials) / (time.monotonic() - began)

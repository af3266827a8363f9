"""Players for Dash that don't learn, for the tests and the fairness benchmark."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import arena
from arena.contracts import View


@dataclasses.dataclass
class Try:
    level: str
    actions: Iterator[int]
    score: float = 0
    trail: list[int] = dataclasses.field(default_factory=list)
    """Its x after each step."""
    furthest_step: int = 0


def solutions():
    """For each level, actions of `sonic8` that finish it without sticky actions."""
    lines = Path(__file__).with_name("dash_solutions.txt").read_text().splitlines()
    return {level: list(map(int, digits)) for level, digits in map(str.split, lines)}


def play(tries, env, settings=None, patience=math.inf):
    """Fill in the tries. One is given up once it has got no further for `patience` steps."""
    task, count = arena.Task.of(env, settings=settings), min(8, len(tries))
    playing, waiting, spent = tries[:count], tries[count:], Try(tries[0].level, iter(()))
    with contextlib.closing(task.emulators(View((1, 1), False), count, 2)) as emulators:
        emulators.reset(np.ones(count, bool), np.arange(count), [each.level for each in playing])
        while any(each is not spent for each in playing):
            emulators.send(np.array([next(each.actions, 0) for each in playing]))
            tick = emulators.recv()
            ended = tick.terminated.copy()
            for slot, each in enumerate(playing):
                each.score += tick.rewards[slot]
                each.trail.append(x := tick.variables["x"][slot])
                if x > each.trail[each.furthest_step]:
                    each.furthest_step = len(each.trail) - 1
                steps = len(each.trail)
                if each is not spent:
                    ended[slot] |= steps == task.max_steps or steps > each.furthest_step + patience
                if ended[slot]:
                    playing[slot] = waiting.pop() if waiting else spent
            if ended.any():
                emulators.reset(ended, None, [each.level for each in playing])
    return tries

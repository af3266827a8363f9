"""What players that can't learn score on Dash's test levels.

    python tests/benchmarks/dash_fairness.py

Each cycle plays each level once, and gives up after 60 steps without a gain. The five best then
play each level twice more, to the contest's own end, as holding RIGHT and random play do.
"""

import functools
import itertools
import math
import random
import statistics
import sys
from pathlib import Path

import arena

sys.path.insert(0, str(Path(__file__).parents[1]))
from dash_players import Try, play

ENV = "genesis:Dash/test"
task, chance = arena.Task.of(ENV), random.Random(0)
names, levels = task.action_names, task.located.levels


def means(players, times, patience=math.inf):
    tries = [[Try(level, player()) for level in levels * times] for player in players]
    play([each for group in tries for each in group], ENV, patience=patience)
    return [statistics.mean(each.score for each in group) for group in tries]


def cycling(actions):
    return functools.partial(itertools.cycle, actions)


eight = range(len(names))
cycles = [each for n in (2, 3) for each in itertools.product(eight, repeat=n) if len(set(each)) > 1]
cycles = chance.sample(cycles, 300)
first = means(map(cycling, cycles), times=1, patience=60)
print(f"300 cycles: best {max(first):,.0f}, mean {statistics.mean(first):,.0f}", flush=True)

players = {
    "hold RIGHT": cycling([names.index("RIGHT")]),
    "random": lambda: iter(lambda: chance.choice(eight), None),
    **{
        ",".join(names[action] for action in cycle): cycling(cycle)
        for _, cycle in sorted(zip(first, cycles, strict=True))[-5:]
    },
}
for name, mean in zip(players, means(players.values(), times=2), strict=True):
    print(f"{name}: {mean:,.0f}")

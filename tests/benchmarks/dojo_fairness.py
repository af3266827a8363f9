"""How often players that can't learn win at Dojo, on Medium.

    python tests/benchmarks/dojo_fairness.py

Each blind player gets one match. Any that wins it, or deals half the damage that a win takes,
then plays twenty more, and is judged on those.
"""

import itertools
import random
import sys
from pathlib import Path

import arena

sys.path.insert(0, str(Path(__file__).parents[1]))
from dojo_players import cycle, matches, reader

HALF_A_WIN = 16_100
chance = random.Random(0)
names = arena.Task.of("snes:Dojo").action_names


def wins(label, player, times):
    games = matches([player] * times, seed=1)
    print(f"{label}: won {sum(game.outcome == 1 for game in games)} of {times}", flush=True)


wins("idle", cycle("NOOP"), 20)
wins("random", lambda *_: chance.choice(names), 40)
wins("RAM reader", reader, 20)

longer = [each for n in (2, 3) for each in itertools.product(names, repeat=n) if len(set(each)) > 1]
blind = [(name,) for name in names] + chance.sample(longer, 300)
games = matches([cycle(*each) for each in blind], count=16)
won, best = sum(game.outcome == 1 for game in games), max(game.score for game in games)
print(f"{len(names)} held actions and 300 cycles: won {won}, best score {best:,.0f}", flush=True)
for each, game in zip(blind, games, strict=True):
    if game.outcome == 1 or game.score >= HALF_A_WIN:
        wins(",".join(each), cycle(*each), 20)

"""Scores with the defaults, sticky actions included, after a fixed time on each game.

python tests/benchmarks/sticky_games.py SCRATCH_FOLDER
"""

import argparse
from pathlib import Path

from measure import train_and_evaluate

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--envs", nargs="+", default=["atari:Breakout", "atari:Freeway"])
parser.add_argument("--minutes", default="15")
parser.add_argument("--seed", default="11")
parser.add_argument("--device", default="cpu")
options = parser.parse_args()

for env in options.envs:
    out = options.folder / f"{env.replace(':', '-')}-{options.seed}"
    train_and_evaluate(out, env, options.seed, options.device, "--minutes", options.minutes)

"""Atari scores with the defaults, sticky actions included, beside the human reference.

python tests/benchmarks/sticky_games.py SCRATCH_FOLDER [--drawn [COMMIT]]
"""

import argparse
import random
import statistics
import subprocess
from pathlib import Path

from measure import ROOT, train_and_evaluate

import arena

TUNED_ON = "Pong", "Breakout", "Boxing", "Freeway"
atari = arena.backend("atari")


def draw(commit):
    """Five other games with references, which nobody could know before that commit was made."""
    git = ["git", "-C", ROOT, "rev-parse", f"{commit}^{{commit}}"]
    seed = subprocess.run(git, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    print(f"Drawn with the seed {seed}")
    others = sorted(set(atari.games()) - set(TUNED_ON))
    return random.Random(seed).sample([name for name in others if references(name)], 5)


def references(name):
    return atari.describe(name).references


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--games", nargs="+", default=TUNED_ON)
parser.add_argument("--drawn", nargs="?", const="HEAD", metavar="COMMIT")
parser.add_argument("--minutes", help="in place of 30, or of 10 for drawn games")
parser.add_argument("--seed", default="11")
parser.add_argument("--device", default="cpu")
options = parser.parse_args()

budget, shares = ("--minutes", options.minutes or (10 if options.drawn else 30)), []
for name in draw(options.drawn) if options.drawn else options.games:
    out = options.folder / f"sticky-{name}-{options.seed}"
    mean = train_and_evaluate(out, f"atari:{name}", options.seed, options.device, *budget)["mean"]
    low, high = references(name)["random"], references(name)["human"]
    shares.append((mean - low) / (high - low))
    print(f"  {shares[-1]:.0%} of the way from random play's {low:,} to the human's {high:,}")
print(f"Median: {statistics.median(shares):.0%}")

"""World Models on three games, each trained for a fixed time and then evaluated.

python tests/benchmarks/world_models.py SCRATCH_FOLDER [GAME...]
"""

import argparse
import csv
from pathlib import Path

from measure import timed

SKIP = "--set", "env.skip=4"
BLANK = "--set", "env.blank=true"
DASH_TEST = "--env", "genesis:Dash/test", "--episodes"
GAMES = {
    "dash": (("genesis:Dash/train",), 90, [(*DASH_TEST, 120), (*DASH_TEST, 30, *BLANK)]),
    "doom": (("gym:VizdoomTakeCover-v1", *SKIP), 12, [("--episodes", 100)]),
    "car": (("gym:CarRacing-v3", *SKIP), 60, [("--episodes", 30)]),
}
FIGURES = "frames", "compression", "vision_error", "memory_error"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("games", nargs="*")
parser.add_argument("--minutes", help="in place of each game's own")
parser.add_argument("--seed", default="11")
options = parser.parse_args()

for name in options.games or GAMES:
    env, minutes, evaluations = GAMES[name]
    out = options.folder / f"{name}-{options.seed}"
    run = timed(
        *("run", "--agent", "world-models", "--env", *env, "--seed", options.seed),
        *("--minutes", options.minutes or minutes, "--out", out),
    )
    *_, last = csv.DictReader((out / "metrics.csv").read_text().splitlines())
    figures = {key: round(float(last[key]), 2) for key in FIGURES}
    print(f"{name}: {run['wall']:.0f} s, {run['steps']:,} steps, {run['score']}, {figures}")
    for flags in evaluations:
        played = timed("eval", out, *flags)
        print(f"  eval {flags}: {played['mean']:.0f} {played['ci95']}", flush=True)

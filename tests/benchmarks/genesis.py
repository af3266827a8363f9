"""DQN on levels of Dash that it has never seen, beside the baselines, and random Airstriker.

python tests/benchmarks/genesis.py SCRATCH_FOLDER [dqn full jerk airstriker]
"""

import argparse
from pathlib import Path

from measure import timed

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("runs", nargs="*", default=["dqn", "full", "jerk", "airstriker"])
parser.add_argument("--seed", default="11")
options = parser.parse_args()


def train(name, agent, env, *flags):
    out = options.folder / f"genesis-{name}-{options.seed}"
    run = timed("run", "--agent", agent, "--env", env, "--seed", options.seed, "--out", out, *flags)
    print(f"{name}: {run['steps']:,} steps, training score {run['score']}", flush=True)
    return out


def score(out, *flags):
    result = timed("eval", out, "--episodes", 30, *flags)
    low, high = result["ci95"]
    levels = {name: round(each["mean"]) for name, each in result["levels"].items()}
    print(f"  {flags}: {result['mean']:,.0f} ({low:,.0f} to {high:,.0f}) {levels}", flush=True)


TRAIN, TEST = "genesis:Dash/train", ("--env", "genesis:Dash/test")
if "dqn" in options.runs:
    score(out := train("dqn", "dqn", TRAIN, "--minutes", 30), *TEST)
    score(out, *TEST, "--set", "env.blank=true")
if "full" in options.runs:
    score(train("full", "dqn", TRAIN, "--minutes", 30, "--actions", "full"), *TEST)
if "jerk" in options.runs:
    # It can only learn a level by playing it, so it trains on the test levels, as in the contest.
    score(train("jerk", "jerk", TEST[1], "--steps", 200_000))
if "airstriker" in options.runs:
    score(train("airstriker-random", "random", "genesis:Airstriker", "--steps", 1))

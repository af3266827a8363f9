"""DQN on Dojo: how it does in half an hour, and under each reward after the same steps.

python tests/benchmarks/dojo_rewards.py SCRATCH_FOLDER [RUN...]
"""

import argparse
from pathlib import Path

from measure import timed

STEPS = ("--steps", 100_000)
STUDY = ("--set", "damage.taken=0.1", "--set", "outcome.loss=-3")
RUNS = {
    "half-hour": ("--minutes", 30),
    "default": STEPS,
    "careful": (*STEPS, "--set", "damage.taken=0.03"),
    "outcome": (*STEPS, "--set=outcome.win=6", "--set=outcome.loss=-3", "--set=outcome.tie=-3"),
    "study": (*STEPS, *STUDY),
    "clipped": (*STEPS, "--reward", "damage", "--reward", "outcome", "--reward", "clip", *STUDY),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("runs", nargs="*", default=list(RUNS), help=", ".join(RUNS))
parser.add_argument("--seed", default="11")
options = parser.parse_args()

for name in options.runs:
    out = options.folder / f"dojo-{name}-{options.seed}"
    train = ("run", "--agent", "dqn", "--env", "snes:Dojo", "--seed", options.seed, "--out", out)
    print(f"{name}: {timed(*train, *RUNS[name])['steps']:,} steps", flush=True)
    for blank in ("false", "true") if name == "half-hour" else ("false",):
        played = timed("eval", out, "--episodes", 50, "--set", f"env.blank={blank}")
        print(f"  blank={blank}: {played['outcomes']}, score {played['mean']:,.0f}", flush=True)

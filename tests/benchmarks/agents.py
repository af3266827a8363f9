"""How soon each agent reaches its mark, and how all do in the same time.

python tests/benchmarks/agents.py SCRATCH_FOLDER marks [AGENT...]
python tests/benchmarks/agents.py SCRATCH_FOLDER equal [AGENT...]
"""

import argparse
import re
from pathlib import Path

from measure import timed

AGENTS = {name: ("--agent", name) for name in ("dqn", "reinforce", "a2c", "a3c", "ppo")}
AGENTS["rainbow"] = ("--agent", "dqn", "--preset", "rainbow")
PONG = ("atari:Pong", "--set", "env.sticky=0")
POSITIVE = (*PONG, "--until-score", 0.05, "--minutes", 60)
MARKS = {
    **dict.fromkeys(("reinforce", "a2c", "a3c", "rainbow"), (POSITIVE,)),
    "ppo": (
        (*PONG, "--until-score", 18, "--minutes", 60),
        ("gym:CartPole-v1", "--until-score", 500, "--minutes", 10),
        ("gym:Pendulum-v1", "--until-score", -170, "--minutes", 10),
    ),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("kind", choices=["marks", "equal"])
parser.add_argument("agents", nargs="*")
parser.add_argument("--minutes", default="3", help="for equal")
parser.add_argument("--seed", default="11")
options = parser.parse_args()

equal = [(*game, "--minutes", options.minutes) for game in (PONG, ["snes:Dojo"])]
plans = MARKS if options.kind == "marks" else dict.fromkeys(AGENTS, equal)
for agent in options.agents or plans:
    for env, *flags in plans[agent]:
        out = options.folder / re.sub(r"\W", "-", f"{options.kind} {agent} {env} {options.seed}")
        run = timed(
            "run", *AGENTS[agent], "--env", env, *flags, "--seed", options.seed, "--out", out
        )
        played = timed("eval", out, "--episodes", 100 if env.startswith("gym:") else 16)
        print(
            f"{agent} on {env}: stopped by {run['stopped']} after {run['wall']:.0f} s, "
            f"{run['steps']:,} steps and {run['episodes']:,} games, at {run['score']}; "
            f"eval {played['mean']:.1f} {played['ci95']}, wins {played['win_rate']}",
            flush=True,
        )

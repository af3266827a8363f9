"""How soon each agent reaches its mark, and how all do in the same time.

python tests/benchmarks/agents.py SCRATCH_FOLDER marks [AGENT...]
python tests/benchmarks/agents.py SCRATCH_FOLDER equal [AGENT...]
python tests/benchmarks/agents.py SCRATCH_FOLDER classic
"""

import argparse
import re
from pathlib import Path

from measure import timed

AGENTS = {name: ("--agent", name) for name in ("dqn", "reinforce", "a2c", "a3c", "ppo")}
AGENTS["rainbow"] = ("--agent", "dqn", "--preset", "rainbow")
PONG = ("atari:Pong", "--set", "env.sticky=0")
MARKS = {**dict.fromkeys(("reinforce", "a2c", "a3c", "rainbow"), 0.05), "ppo": 18}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("kind", choices=["marks", "equal", "classic"])
parser.add_argument("agents", nargs="*")
parser.add_argument("--minutes", help="for equal, in place of 3, or classic, of 2")
parser.add_argument("--seed", default="11")
options = parser.parse_args()

timing = "--minutes", options.minutes or (3 if options.kind == "equal" else 2)
plans = {
    "marks": {
        agent: [(*PONG, "--until-score", mark, "--minutes", 60)] for agent, mark in MARKS.items()
    },
    "equal": dict.fromkeys(AGENTS, ((*PONG, *timing), ("snes:Dojo", *timing))),
    "classic": {"ppo": [(f"gym:{name}-v1", *timing) for name in ("CartPole", "Pendulum")]},
}[options.kind]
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

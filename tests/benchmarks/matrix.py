"""Each agent on each backend, by command and from Python, small and at ten times the size.

    python tests/benchmarks/matrix.py SCRATCH_FOLDER [AGENT...]

The larger run has ten times the games in parallel, steps, replay, data set and updates.
"""

import argparse
import itertools
import shutil
from pathlib import Path

from measure import WAYS, growth

AGENTS = "dqn", "reinforce", "a2c", "a3c", "ppo", "world-models", "jerk", "random", "idle"
GAMES = "atari:Seaquest", "snes:Dojo", "genesis:Airstriker", "gym:VizdoomTakeCover-v1"
NO_PAD = {("jerk", GAMES[-1])}


def sized(agent, env, times, steps):
    own = {
        "dqn": {"agent.replay": steps, "agent.learning_starts": steps // 10},
        "world-models": {
            "agent.rounds": 1,
            "agent.vision_updates": 20 * times,
            "agent.memory_updates": 20 * times,
            "agent.generations": 2 * times,
        },
        "jerk": {"agent.jump": "UP"} if env == "snes:Dojo" else {},
    }
    return {"env.count": 4 * times, **own.get(agent, {})}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("agents", nargs="*", default=AGENTS)
parser.add_argument("--steps", type=int, default=2_000, help="of the small run")
options = parser.parse_args()

out = options.folder / "matrix"
for agent, env, way in itertools.product(options.agents, GAMES, WAYS):
    if (agent, env) in NO_PAD:
        continue
    runs = []
    for times in (1, 10):
        steps = options.steps * times
        settings = sized(agent, env, times, steps)
        runs.append(WAYS[way]("run", agent=agent, env=env, steps=steps, settings=settings, out=out))
        shutil.rmtree(out)
    growth(f"{agent} | {env} | {way}", *runs)

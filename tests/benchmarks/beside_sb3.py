"""DQN beside Stable-Baselines3, with its zoo's settings for Atari.

    python tests/benchmarks/beside_sb3.py SCRATCH_FOLDER [nature] [ID...]

`nature` compares steps a second for the same work. On a game, its PPO gets four times as long as
our default. The peer is installed from PyPI into an environment of its own in that folder.
"""

import argparse
from pathlib import Path

from measure import HERE, ROOT, by_command, peer_python, process, timed, with_interval

LEARNING_STARTS = 200
"""The zoo waits for 100,000 steps. Both start at once here, as learning is what is timed."""
ZOO_DQN = {
    "env.sticky": 0,
    "agent.replay": 100_000,
    "agent.learning_starts": LEARNING_STARTS,
    "agent.target_every": 250,
    "agent.epsilon": 0.01,
    "agent.epsilon_steps": 1,
}
# Some Airstriker games go on for half an hour. Cutting them costs the better player more.
CUT = "--set", "env.max_steps=3500"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=lambda text: Path(text).resolve())
parser.add_argument("cases", nargs="+")
parser.add_argument("--minutes", type=float, default=30, help="of its PPO")
parser.add_argument("--steps", type=int, default=20_000, help="for nature")
parser.add_argument("--seed", default="11")
options = parser.parse_args()
python = peer_python(options.folder / "sb3", ["stable-baselines3", ROOT])


def same_work():
    ours = by_command(
        "run",
        agent="dqn",
        env="atari:Pong",
        preset="nature",
        settings=ZOO_DQN,
        steps=options.steps,
        seed=options.seed,
        device="cpu",
        out=options.folder / f"nature-{options.seed}",
    )
    theirs = process(python, HERE / "peer_sb3_dqn.py", options.steps, LEARNING_STARTS, options.seed)
    rates = [each["steps"] / each["wall"] for each in (ours, theirs)]
    print("arena {:.0f}, the peer {:.0f} steps a second".format(*rates), end=": ")
    print(f"{rates[0] / rates[1]:.2f}x", flush=True)


def train(env, agent, minutes, *plugin, **where):
    out = options.folder / f"{agent}-{env.replace(':', '-')}-{options.seed}"
    words = "--agent", agent, "--env", env, "--minutes", minutes, "--seed", options.seed
    run = timed("run", *words, "--device", "cpu", "--out", out, *plugin, **where)
    played = timed("eval", out, "--episodes", 30, *CUT, *plugin, **where)
    print(
        f"{agent} on {env}: {run['wall']:.0f} s, {run['steps']:,} steps; eval "
        f"{with_interval(played)}, {played['truncated']} cut, outcomes {played['outcomes']}",
        flush=True,
    )


for case in options.cases:
    if case == "nature":
        same_work()
    else:
        train(case, "dqn", options.minutes / 4)
        train(case, "sb3-ppo", options.minutes, "--plugin", HERE / "peer_sb3_ppo.py", python=python)

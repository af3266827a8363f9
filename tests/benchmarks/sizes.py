"""Ten times the size, one kind at a time, from sizes at which starting up hides little.

python tests/benchmarks/sizes.py SCRATCH_FOLDER
"""

import sys
from pathlib import Path

from measure import by_command, growth

CASES = {
    "Atari games in parallel": lambda times: {
        "agent": "random",
        "env": "atari:Qbert",
        "steps": 16_000 * times,
        "settings": {"env.count": 16 * times},
    },
    "Genesis games in parallel": lambda times: {
        "agent": "random",
        "env": "genesis:Dash",
        "steps": 8_000 * times,
        "settings": {"env.count": 16 * times},
    },
    "Replay": lambda times: {
        "agent": "dqn",
        "env": "atari:Qbert",
        "steps": 30_000 * times,
        "settings": {"agent.replay": 30_000 * times},
    },
    "Data set": lambda times: {
        "agent": "world-models",
        "env": "genesis:Dash",
        "steps": 10_000 * times,
        "settings": {
            "agent.rounds": 1,
            "agent.vision_updates": 50 * times,
            "agent.memory_updates": 50 * times,
            "agent.generations": 2 * times,
        },
    },
    "Run length": lambda times: {"agent": "ppo", "env": "gym:Acrobot-v1", "steps": 100_000 * times},
}

for title, case in CASES.items():
    outs = {times: Path(sys.argv[1], "sizes", f"{title} {times}") for times in (1, 10)}
    runs = {out: by_command("run", out=out, **case(times)) for times, out in outs.items()}
    growth(title, *runs.values())
    again = (by_command("resume", out, steps=run["steps"] + 1) for out, run in runs.items())
    growth("Resuming it for one step", *again)

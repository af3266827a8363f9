"""How long the light commands take, and a run up to its first step, as whole processes.

python tests/benchmarks/start_up.py SCRATCH_FOLDER
"""

import functools
import statistics
import subprocess
import sys
import timeit
from pathlib import Path

from measure import WAYS

GAMES = "atari:Pong", "snes:Dojo", "genesis:Dash", "gym:CartPole-v1"


def show(title, seconds):
    print(f"{title}: {statistics.median(seconds):.2f} s, at worst {max(seconds):.2f}", flush=True)


for words in (["--help"], ["list"], ["list", "--json"]):
    command = [Path(sys.executable).with_name("arena"), *words]
    call = functools.partial(subprocess.run, command, check=True, capture_output=True)
    show(f"arena {' '.join(words)}", timeit.repeat(call, number=1, repeat=20))

for env in GAMES:
    for way, call in WAYS.items():
        outs = (Path(sys.argv[1], "start-up", f"{env[:3]}-{way}-{again}") for again in range(3))
        runs = [call("run", agent="dqn", env=env, steps=1, out=out) for out in outs]
        show(f"One step of DQN on {env}, {way}", [run["wall"] for run in runs])

"""A report on 20 runs of 100,000 made-up games each, without clips.

python tests/benchmarks/report.py SCRATCH_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from measure import timed

import arena

GAMES = 100_000
HEADER = "step,seconds,score,shaped_return,length,level,outcome,truncated,stage\n"
folder, random = Path(sys.argv[1]), np.random.default_rng(0)
names = [row["name"] for row in arena.installed("envs", "atari")["envs"]]

for case, games, seeds in (("one game", 1, 5), ("twenty games", 20, 1)):
    for place in range(20):
        (run := folder / case / str(place)).mkdir(parents=True)
        config = {"agent": "dqn", "env": names[place % games], "seed": place % seeds}
        arena.write_config(run / "config.toml", config | {"agent.n_step": 1 + place // seeds})
        steps = np.cumsum(random.integers(50, 500, GAMES))
        scores = np.linspace(0, 50 + place, GAMES) + random.normal(0, 20, GAMES)
        table = zip(steps.tolist(), scores.tolist(), strict=True)
        lines = (
            f"{n},{n / 900:.3f},{x:.1f},{x / 9:.6f},275,,{(x > 30) * 2 - 1},0,\n" for n, x in table
        )
        (run / "episodes.csv").write_text(HEADER + "".join(lines))
    result = timed("report", folder / case, "--clip-seconds", 0, "--out", folder / f"{case}.html")
    print(f"{case}: {result['wall']:.1f} s, {Path(result['out']).stat().st_size / 1e6:.2f} MB")

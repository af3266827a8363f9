"""Tuning from a learning rate that is far too low, judged on five seeds that it never saw.

python tests/benchmarks/tuning.py SCRATCH_FOLDER
"""

import sys
from pathlib import Path

from measure import timed

folder = Path(sys.argv[1])
POOR = (
    "--agent",
    "ppo",
    "--env",
    "gym:CartPole-v1",
    "--steps",
    16_384,
    "--set",
    "agent.learning_rate=1e-6",
)
tuned = timed(
    "tune", *POOR, "--trials", 12, "--finalists", 2, "--seeds", 2, "--out", folder / "tuning"
)
[study] = tuned["studies"]
dropped = sum(row.get("pruned", False) for row in tuned["runs"])
print(f"{tuned['wall']:.0f} s, {dropped} trials dropped, best {study['config']}", flush=True)
for name, flags in (("poor", POOR), ("tuned", ("--config", study["best"]))):
    [line] = timed("sweep", *flags, "--seed", 100, "--seeds", 5, "--out", folder / name)["table"]
    print(f"{name}: IQM {line['iqm']:.1f} {line['interval']}", flush=True)

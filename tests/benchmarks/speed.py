"""Every measure of speed, one after another. Their budgets add up to over four hours.

python tests/benchmarks/speed.py SCRATCH_FOLDER [PART...]
"""

import argparse
import subprocess
import sys
from pathlib import Path

from measure import HERE

PARTS = {
    "start-up": ["start_up.py"],
    "tools": ["tools.py"],
    "reports": ["report.py"],
    "matrix": ["matrix.py"],
    "sizes": ["sizes.py"],
    "pong": ["pong.py"],
    "human": ["sticky_games.py"],
    "drawn": ["sticky_games.py", "--drawn"],
    "nature": ["beside_sb3.py", "nature"],
    "consoles": ["beside_sb3.py", "genesis:Airstriker", "snes:Dojo"],
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"There is no part {min(unknown)}. Choose from {', '.join(PARTS)}.")

for part in options.parts or PARTS:
    print(f"\n## {part}\n", flush=True)
    script, *words = PARTS[part]
    subprocess.run([sys.executable, HERE / script, options.folder, *words], check=True)

"""How long the light commands take, as whole processes.

python tests/benchmarks/start_up.py
"""

import functools
import statistics
import subprocess
import sys
import timeit
from pathlib import Path

for words in (["--help"], ["list"], ["list", "--json"]):
    command = [Path(sys.executable).with_name("arena"), *words]
    call = functools.partial(subprocess.run, command, check=True, capture_output=True)
    seconds = timeit.repeat(call, number=1, repeat=20)
    print(
        f"arena {' '.join(words)}: {statistics.median(seconds):.3f} s, at worst {max(seconds):.3f}"
    )

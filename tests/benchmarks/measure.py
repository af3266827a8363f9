"""What the benchmarks share. Run them one at a time, on a machine that does nothing else."""

import json
import subprocess
import sys
import time

import psutil


def timed(*words):
    """Run a command of arena's. Its result gains the whole process's seconds and memory."""
    command = [sys.executable, "-m", "arena", *map(str, words), "--json"]
    began = time.monotonic()
    child = psutil.Popen(command, stdout=subprocess.PIPE)
    megabytes = {}
    while True:
        try:
            output, _ = child.communicate(timeout=10)
            break
        except subprocess.TimeoutExpired:
            megabytes[round(time.monotonic() - began)] = child.memory_info().rss // 10**6
    if child.returncode:
        sys.exit(f"{' '.join(command)} ended with status {child.returncode}.")
    return json.loads(output) | {"wall": time.monotonic() - began, "megabytes": megabytes}


def train_and_evaluate(out, env, seed, device, *budget):
    run = timed(
        *("run", "--agent", "dqn", "--env", env, "--seed", seed, "--device", device),
        *("--out", out, *budget),
    )
    score = timed("eval", out, "--episodes", 30)
    disk = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    print(
        f"{env} seed {seed}: stopped by {run['stopped']} after {run['wall']:.0f} s and "
        f"{run['steps']:,} steps; eval {score['mean']:.1f} "
        f"({score['ci95'][0]:.1f} to {score['ci95'][1]:.1f}, {score['truncated']} truncated); "
        f"checkpoints {run['checkpoint_seconds'] / run['wall']:.2%} of the time; "
        f"{disk / 1e6:.0f} MB on disk\n"
        f"  MB of memory, by second: {dict(list(run['megabytes'].items())[5::6])}",
        flush=True,
    )
    return run

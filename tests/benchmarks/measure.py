"""What the benchmarks share. Run them one at a time, on a machine that does nothing else."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FUNCTIONS = {
    "run": "arena:run",
    "resume": "arena:resume",
    "eval": "arena:evaluate",
    "roms import": "arena_retro.roms.library:import_roms",
    "play": "arena_report.watching.playing:play",
    "report": "arena_report.pages.reporting:report",
    "dream": "arena_world_models.dream.page:dream",
}
CALL = """
import json, pkgutil, sys
name, arguments, options = json.loads(sys.argv[1])
pkgutil.resolve_name(name)(*arguments, **options)
print("{}")
"""


def process(*command, cwd=None):
    """The JSON on a program's last line, with its seconds, and its megabytes at some of them."""
    began, megabytes = time.monotonic(), {0: 0}
    child = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, cwd=cwd)
    while True:
        try:
            # Reading the memory takes time, so a long run is sampled less often.
            output, _ = child.communicate(timeout=min(10, 0.1 + max(megabytes) / 5))
            break
        except subprocess.TimeoutExpired:
            megabytes[time.monotonic() - began] = _megabytes(child)
    wall = time.monotonic() - began
    if child.returncode:
        sys.exit(f"{' '.join(child.args)} ended with status {child.returncode}.")
    own = {"wall": wall, "megabytes": megabytes, "peak": max(megabytes.values())}
    return json.loads(output.splitlines()[-1]) | own


def _megabytes(parent):
    """With its workers, and counting what they share once."""
    total = 0
    for each in (parent, *parent.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += each.memory_full_info().pss
    return total // 10**6


def timed(*words, python=sys.executable):
    """Run a command of arena's."""
    return process(python, "-m", "arena", *words, "--json")


def by_command(command, *arguments, settings=None, **options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    flags += [f"--set={key}={value}" for key, value in (settings or {}).items()]
    return timed(*command.split(), *arguments, *flags)


def by_function(command, *arguments, **options):
    request = json.dumps([FUNCTIONS[command], arguments, options], default=str)
    return process(sys.executable, "-c", CALL, request)


WAYS = {"command": by_command, "python": by_function}


def growth(title, small, large):
    """Print two results, of which the second is for ten times the work."""
    cells = (f"{each['wall']:.1f} s, {each['peak']:,} MB" for each in (small, large))
    ratios = (f"{large[key] / max(small[key], 0.01):.1f}" for key in ("wall", "peak"))
    print("", title, *cells, *ratios, "", sep=" | ", flush=True)


def peer_python(folder, *installs):
    """An environment of a peer's own, after a `pip install` of each of these lists."""
    python = folder / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [python, "-m", "pip", "install", "--quiet", "-c", ROOT / "constraints.txt"]
    for words in installs:
        subprocess.run([*pip, *words], check=True)
    return python


def with_interval(played):
    return "{:,.1f} ({:,.1f} to {:,.1f})".format(played["mean"], *played["ci95"])


def train_and_evaluate(out, env, seed, device, *budget):
    run = timed(
        *("run", "--agent", "dqn", "--env", env, "--seed", seed, "--device", device),
        *("--out", out, *budget),
    )
    played = timed("eval", out, "--episodes", 30)
    disk = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    by_minute = {int(second // 60): size for second, size in run["megabytes"].items()}
    print(
        f"{env} seed {seed}: stopped by {run['stopped']} after {run['wall']:.0f} s and "
        f"{run['steps']:,} steps; eval {with_interval(played)}, {played['truncated']} truncated; "
        f"checkpoints {run['checkpoint_seconds'] / run['wall']:.2%} of the time; "
        f"{disk / 1e6:.0f} MB on disk\n  MB of memory, by minute: {list(by_minute.values())}",
        flush=True,
    )
    return run | {"mean": played["mean"]}

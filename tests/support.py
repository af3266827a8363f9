"""Helpers for running the real command and reading what it leaves."""

import csv
import json
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "arena"]

TINY_DQN = {
    "agent.frame": 12,
    "agent.convolutions": "8@2/2",
    "agent.units": 32,
    "agent.replay": 2000,
    "agent.learning_starts": 100,
    "agent.batch": 16,
}


def flags(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def process(*words, **options):
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def rows(run, table="episodes"):
    with (run / f"{table}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def manifest(run):
    return json.loads((run / "checkpoints" / "latest.json").read_text())


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in files}


def wait_for(condition, child):
    deadline = time.monotonic() + 120
    while not condition():
        assert child.poll() is None, child.communicate()
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)

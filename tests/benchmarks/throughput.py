"""Frames a second of a batch under random actions, beside bare emulators, one on each core.

python tests/benchmarks/snes_throughput.py
"""

import contextlib
import multiprocessing
import time

import numpy as np

import arena
from arena import machine
from arena.contracts import View
from arena_retro import files

SECONDS, GAMES = 8, 16


def bare(folder):
    import stable_retro

    emulator = stable_retro.RetroEmulator(str(folder / "rom.sfc"))
    state = files.read(next(folder.glob("*.state")), gzipped=True)
    began, frames = time.monotonic(), 0
    while time.monotonic() < began + SECONDS:
        emulator.set_state(state)  # So that it, too, is always in a fight.
        for _ in range(500):
            emulator.step()
        frames += 500
    return frames / (time.monotonic() - began)


def batched(batch, actions, skip):
    chance = np.random.default_rng(0)
    began, frames = time.monotonic(), 0
    while time.monotonic() < began + SECONDS:
        batch.send(chance.integers(actions, size=GAMES))
        batch.recv()
        frames += GAMES * skip
    return frames / (time.monotonic() - began)


def main():
    task, cores = arena.Task.of("snes:Dojo"), machine.cores()
    folder = arena.backend("snes").integration("Dojo").prepare()
    view = View((84, 84), colour=False, stack=4)
    batch = arena.GameBatch(task, view, np.arange(GAMES), cores, lambda *_: None)
    with contextlib.closing(batch), multiprocessing.get_context("spawn").Pool(cores) as pool:
        batch.reset()
        for _ in range(3):
            theirs = sum(pool.map(bare, [folder] * cores))
            ours = batched(batch, len(task.action_names), task.sections["env"]["skip"])
            print(f"batch {ours:,.0f}, bare {theirs:,.0f} frames a second: {ours / theirs:.0%}")


if __name__ == "__main__":
    main()

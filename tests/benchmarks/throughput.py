"""Frames a second of a batch under random actions, beside bare emulators, one on each core.

python tests/benchmarks/throughput.py [ID...]
"""

import contextlib
import multiprocessing
import sys
import time

import numpy as np

import arena
from arena import machine
from arena.contracts import View
from arena_retro import files

SECONDS, GAMES = 8, 16


def bare(paths):
    import stable_retro

    rom, start = paths
    emulator = stable_retro.RetroEmulator(str(rom))
    state = files.read(start, gzipped=True)
    began, frames = time.monotonic(), 0
    while time.monotonic() < began + SECONDS:
        emulator.set_state(state)  # So that it, too, is always in play.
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


def compare(env):
    task, cores = arena.Task.of(env), machine.cores()
    view = View((84, 84), colour=False, stack=4)
    batch = arena.GameBatch(task, view, np.arange(GAMES), cores, lambda *_: None)
    [integration] = task.located.backend.integrations(task.located.game.name)
    cartridge = integration.cartridge()
    start = min([*cartridge.states.values(), *cartridge.rom.parent.glob("*.state")])
    with contextlib.closing(batch), multiprocessing.get_context("spawn").Pool(cores) as pool:
        batch.reset()
        for _ in range(3):
            theirs = sum(pool.map(bare, [(cartridge.rom, start)] * cores))
            ours = batched(batch, len(task.action_names), task.sections["env"]["skip"])
            print(f"{env}: batch {ours:,.0f}, bare {theirs:,.0f} a second: {ours / theirs:.0%}")


if __name__ == "__main__":
    for env in sys.argv[1:] or ["snes:Dojo", "genesis:Dash", "genesis:Airstriker"]:
        compare(env)

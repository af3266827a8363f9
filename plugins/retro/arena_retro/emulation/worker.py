"""A worker process, which plays one game as its pool orders."""

import math
import mmap
import os
import signal

import cv2
import numpy as np

from arena.workers import Parent
from arena_retro.emulation.game import Replay, RetroGame

WEIGHT_PER_NICENESS = 1.25
"""The factor by which each step of niceness shrinks a process's share of a core, on Linux."""


def serve(pool: Parent, memory: int) -> None:
    cv2.setNumThreads(0)
    job, slot, count = pool.receive()
    # Together the workers weigh as much as one process. So the learner doesn't wait for its turn,
    # and other busy programs don't starve them.
    os.nice(math.ceil(math.log(count, WEIGHT_PER_NICENESS)))
    row = np.frombuffer(mmap.mmap(memory, 0), job.row)[slot, ...]
    game = (Replay if job.movie else RetroGame)(job, row)
    pool.send()
    while True:
        name, *arguments = pool.receive() or ["step"]
        # Stuck inside the emulator, a worker can't see its pool go. This ends it even there.
        signal.setitimer(signal.ITIMER_PROF, 10 if name == "step" else 300)
        pool.send(getattr(game, name)(*arguments))

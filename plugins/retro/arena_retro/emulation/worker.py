"""A worker process. It obeys its pool until the pool's end of their connection closes."""

import contextlib
import mmap
import os
import pickle
import signal
import sys
import traceback
from multiprocessing.connection import Connection

import cv2
import numpy as np

from arena.errors import ArenaError, UsageError
from arena_retro.emulation.game import Replay, RetroGame


def serve(pool: Connection, memory: mmap.mmap) -> None:
    game: RetroGame
    while True:
        order = pool.recv_bytes()
        # Stuck inside the emulator, a worker can't see its pool go. This ends it even there.
        signal.setitimer(signal.ITIMER_PROF, 300 if order else 10)
        result = None
        try:
            name, arguments = pickle.loads(order) if order else ("step", [])
            if name == "open":
                job, slot = arguments
                row = np.frombuffer(memory, job.row)[slot, ...]
                game = (Replay if job.movie else RetroGame)(job, row)
            else:
                result = getattr(game, name)(*arguments)
        except UsageError as fault:
            pool.send(fault)
        except Exception:
            pool.send(ArenaError(f"its emulator failed.\n{traceback.format_exc()}"))
        else:
            pool.send_bytes(b"" if result is None else pickle.dumps(result))


if __name__ == "__main__":
    # The run decides when to stop, after it has saved.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # There are more workers than cores. The learner is alone, so it must not wait for its turn.
    os.nice(15)
    cv2.setNumThreads(0)
    with contextlib.suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])), mmap.mmap(int(sys.argv[2]), 0))

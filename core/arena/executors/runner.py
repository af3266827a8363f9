"""The process that a job runs in, whichever executor brought it here."""

import os
import pickle
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.contracts import Job
from arena.workers import Parent, Worker

GRACE = 30
"""Seconds that a job gets to save, once it has been asked to end."""


def packed(job: Job) -> bytes:
    """The call, in a form that can be passed on without importing what it needs."""
    return pickle.dumps((job.function, job.arguments))


def unpacked(result: bytes) -> Any:
    return pickle.loads(result)


class Runner:
    """Runs jobs in turn. Its process is kept between them, with its imports and open games."""

    def __init__(self, environment: Mapping[str, str], cpus: Sequence[int] = ()) -> None:
        """With `cpus`, the process and its children keep to those."""
        self.environment, self._cpus = environment, cpus
        self._worker: Worker | None = None
        self._dismissed = False

    def run(self, call: bytes, files: Mapping[str, Path]) -> bytes:
        """Make a `packed` call, and return its result to be `unpacked`."""
        try:
            if not self._worker:
                self._worker = Worker("A job", f"{__name__}:_serve", environment=self.environment)
                self._worker.send(self._cpus)
                self._worker.receive(None)
            if self._dismissed:
                self._worker.terminate()
            self._worker.send((call, files))
            result: bytes = self._worker.receive(None)
        except BaseException:
            self.close()
            raise
        return result

    def dismiss(self) -> None:
        """Ask the process to end, from any thread. A run in it saves first."""
        self._dismissed = True
        if worker := self._worker:
            worker.terminate()

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.terminate()
            worker.stop(GRACE)


def _serve(parent: Parent) -> None:
    if cpus := parent.receive():
        os.sched_setaffinity(0, cpus)
    parent.end_with_it()
    signal.signal(signal.SIGTERM, _end)
    parent.send()
    while True:
        call, files = parent.receive()
        function, arguments = pickle.loads(call)
        try:
            parent.send(pickle.dumps(function(*arguments, **files)))
        except KeyboardInterrupt:  # A run took the signal, and has saved.
            _end()


def _end(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # So that the tidying up is not cut short.
    sys.exit(128 + signal.SIGTERM)

"""Worker processes that never outlive their parent's end of a connection.

Each is a new interpreter: a fork would inherit torch, and a spawn would rerun the user's script.
"""

import contextlib
import os
import pickle
import pkgutil
import select
import signal
import subprocess
import sys
import traceback
from collections.abc import Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from arena.errors import ArenaError, UsageError

START_PATIENCE = 300
"""Seconds that a worker may take over its imports and its first order."""


class Worker:
    def __init__(self, name: str, target: str, handles: Sequence[int] = ()) -> None:
        """Run `target`, as `module:function`, on a `Parent` and the file descriptors `handles`.

        `name` begins the sentences that report its faults.
        """
        if os.name != "posix":
            raise UsageError(f"{name} needs Linux or macOS.")
        self._name = name
        self.connection, theirs = Pipe()
        self._poller = select.poll()  # The connection's own `poll` makes a new one each time.
        self._poller.register(self.connection, select.POLLIN)
        with theirs:
            handles = theirs.fileno(), *handles
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, target, *map(str, handles)],
                pass_fds=handles,
                stdin=subprocess.DEVNULL,
                stdout=2,
                process_group=0,
                env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            )

    def send(self, message: Any = None) -> None:
        try:
            self.connection.send_bytes(_encoded(message))
        except ConnectionError:
            raise self._death() from None

    def receive(self, patience: int) -> Any:
        """Its next message. What it raised instead is raised here."""
        try:
            # In slices, so that time spent suspended or asleep doesn't count.
            if not any(self._poller.poll(1000) for _ in range(patience)):
                raise self.hung(patience)
            message = _decoded(self.connection.recv_bytes())
        except (EOFError, ConnectionError):
            raise self._death() from None
        if isinstance(message, ArenaError):
            raise type(message)(f"{self._name} failed: {message}")
        return message

    def hung(self, seconds: int) -> ArenaError:
        return ArenaError(f"{self._name} hung for {seconds} seconds.")

    def stop(self) -> None:
        """End it, and whatever it has started in its process group."""
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self.connection.close()

    def _death(self) -> ArenaError:
        self.stop()
        status = self._process.returncode
        cause = f"signal {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"
        return ArenaError(f"{self._name} died, with {cause}.")


class Parent:
    """A worker's end of the connection. Once the other end closes, using it ends the worker."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def send(self, message: Any = None) -> None:
        try:
            self._connection.send_bytes(_encoded(message))
        except ConnectionError:
            sys.exit()

    def receive(self) -> Any:
        try:
            content = self._connection.recv_bytes()
        except (EOFError, ConnectionError):
            sys.exit()
        return _decoded(content)


def _encoded(message: Any) -> bytes:
    return b"" if message is None else pickle.dumps(message)


def _decoded(content: bytes) -> Any:
    return pickle.loads(content) if content else None


def _serve(target: str, connection: int, *handles: int) -> None:
    # The run decides when to stop, after it has saved.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.set_inheritable(connection, False)  # Or its own children would hide its death.
    parent = Parent(Connection(connection))
    try:
        pkgutil.resolve_name(target)(parent, *handles)
    except ArenaError as fault:
        parent.send(fault)
    except Exception:
        parent.send(ArenaError(traceback.format_exc()))
    while True:  # Until the parent has read why, it may still be sending.
        parent.receive()


if __name__ == "__main__":
    _serve(sys.argv[1], *map(int, sys.argv[2:]))

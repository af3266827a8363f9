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
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

from arena import plugin_files
from arena.errors import ArenaError, UsageError

START_PATIENCE = 300
"""Seconds that a worker may take over its imports and its first order."""


def require_support(what: str) -> None:
    if os.name != "posix":
        raise UsageError(f"{what} needs Linux or macOS.")


class Worker:
    def __init__(
        self,
        name: str,
        target: str,
        handles: Sequence[int] = (),
        environment: Mapping[str, str] = {},
    ) -> None:
        """Run `target`, as `module:function`, on a `Parent` and the file descriptors `handles`.

        `name` begins the sentences that report its faults.
        """
        require_support(name)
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
                env={
                    **os.environ,
                    "OMP_NUM_THREADS": "1",
                    "OPENBLAS_NUM_THREADS": "1",
                    **plugin_files.environment(plugin_files.in_use),
                    **environment,
                },
            )

    def send(self, message: Any = None) -> None:
        try:
            self.connection.send_bytes(_encoded(message))
        except ConnectionError:
            raise self._death() from None

    def receive(self, patience: int | None) -> Any:
        """Its next message, or what it raised. With `patience`, it is hung after so long."""
        try:
            # In slices, so that time spent suspended or asleep doesn't count.
            if patience and not any(self._poller.poll(1000) for _ in range(patience)):
                raise self.hung(patience)
            message = _decoded(self.connection.recv_bytes())
        except EOFError, ConnectionError:
            raise self._death() from None
        if isinstance(message, ArenaError):
            raise type(message)(f"{self._name} failed: {message}")
        return message

    def hung(self, seconds: int) -> ArenaError:
        return ArenaError(f"{self._name} hung for {seconds} seconds.")

    def terminate(self) -> None:
        """Send it SIGTERM, which it ignores unless it has set a handler."""
        self._process.terminate()

    def stop(self, grace: float = 0) -> None:
        """End it, and whatever it has started in its process group, after `grace` seconds."""
        if grace:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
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


class Crew(list[Worker]):
    """Workers of one kind. They all stop when it is closed, or no longer referred to."""

    def __init__(
        self,
        name: str,
        target: str,
        count: int,
        handles: Sequence[int] = (),
        stop: Callable[[Worker], None] = Worker.stop,
    ) -> None:
        stops = contextlib.ExitStack()
        self.close = weakref.finalize(self, stops.close)
        with self.closed_on_failure():
            for _ in range(count):
                self.append(worker := Worker(name, target, handles))
                stops.callback(stop, worker)

    @contextlib.contextmanager
    def closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise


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
        except EOFError, ConnectionError:
            sys.exit()
        return _decoded(content)

    def end_with_it(self) -> None:
        """End this worker the moment that the other end closes, however busy it is."""

        def watch() -> None:
            poller = select.poll()
            poller.register(self._connection, select.POLLHUP)
            poller.poll()
            os.killpg(0, signal.SIGKILL)

        threading.Thread(target=watch, daemon=True).start()


def _encoded(message: Any) -> bytes:
    return b"" if message is None else pickle.dumps(message)


def _decoded(content: bytes) -> Any:
    return pickle.loads(content) if content else None


def _serve(target: str, connection: int, *handles: int) -> None:
    # The run decides when to stop, after it has saved.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.set_inheritable(connection, False)  # Or its own children would hide its death.
    plugin_files.adopt(os.environ)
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

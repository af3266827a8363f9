"""Ctrl-C and SIGTERM, which mean the same to every command."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def on_interrupt(handler: Callable[[int], None]) -> Iterator[None]:
    """For a while, give either signal's number to `handler`. Only the main thread can."""
    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                previous = signal.signal(number, lambda received, _: handler(received))
                undo.callback(signal.signal, number, previous)
        yield

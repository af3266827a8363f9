"""Holds back Ctrl-C and SIGTERM until a run is at a point where it can be saved."""

import signal
import threading
import time
from types import FrameType
from typing import Any, Self

# `make` and `timeout` pass on a signal that the process has also had directly.
_ECHO_SECONDS = 2


class HeldSignals:
    def __init__(self) -> None:
        self.received: int | None = None
        self._at = 0.0
        self._previous: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                self._previous[number] = signal.signal(number, self._hold)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def _hold(self, number: int, _: FrameType | None) -> None:
        if self.received is None:
            self.received, self._at = number, time.monotonic()
        elif time.monotonic() - self._at > _ECHO_SECONDS:
            raise KeyboardInterrupt  # The user insists. The last checkpoint is still whole.

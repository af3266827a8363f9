"""Holds back Ctrl-C and SIGTERM until a run is at a point where it can be saved."""

import time

# `make` and `timeout` pass on a signal that the process has also had directly.
_ECHO_SECONDS = 2


class HeldSignals:
    def __init__(self) -> None:
        self.received: int | None = None
        self._at = 0.0

    def hold(self, number: int) -> None:
        if self.received is None:
            self.received, self._at = number, time.monotonic()
        elif time.monotonic() - self._at > _ECHO_SECONDS:
            raise KeyboardInterrupt  # The user insists. The last checkpoint is still whole.

"""Writes a run's figures as TensorBoard's event files."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tensorboardX import FileWriter
from tensorboardX.proto.event_pb2 import Event, SessionLog
from tensorboardX.summary import scalar

from arena.contracts import Logger


class TensorBoard(Logger):
    def __init__(self, folder: Path, config: Mapping[str, Any], step: int) -> None:
        super().__init__(folder, config, step)
        # A file's name has the time only in seconds, and a quick resume must not replace the last.
        suffix = f".{time.time_ns()}"
        self._writer = FileWriter(str(folder.absolute()), flush_secs=10, filename_suffix=suffix)
        # This tells TensorBoard to drop what was logged after the checkpoint.
        self._writer.add_event(Event(session_log=SessionLog(status=SessionLog.START)), step + 1)

    def log(self, step: int, figures: Mapping[str, float]) -> None:
        for name, value in figures.items():
            self._writer.add_summary(scalar(name, float(value)), step)

    def close(self) -> None:
        self._writer.close()

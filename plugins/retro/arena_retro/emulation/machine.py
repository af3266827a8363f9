"""A console with a game in it."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import stable_retro

from arena.contracts import Array
from arena.errors import UsageError


class Machine:
    def __init__(self, rom: Path, buttons: Sequence[str]) -> None:
        try:
            self.emulator = stable_retro.RetroEmulator(str(rom))
        except RuntimeError as fault:
            raise UsageError("the emulator can't load its ROM.") from fault
        self.data = stable_retro.data.GameData()
        self.emulator.configure_data(self.data)
        self.emulator.step()
        scenario = rom.with_name("scenario.json")
        try:
            paths = str(rom.with_name("data.json")), str(scenario) if scenario.exists() else None
            if not self.data.load(*paths):
                raise ValueError("stable-retro rejects them")
        except (RuntimeError, ValueError, IndexError) as fault:
            raise UsageError(f"its data.json or scenario.json can't be used: {fault}") from fault
        self.read: Callable[[str], int] = self.data.lookup_value
        for name, variable in self.data.list_variables().items():
            try:
                self.read(name)
            except (IndexError, KeyError, RuntimeError) as fault:
                raise UsageError(
                    f"its data.json puts {name} at {variable['address']}, outside the RAM."
                ) from fault
        self._buttons = buttons

    def mask(self, pressed: Iterable[str]) -> Array:
        return np.array([button in pressed for button in self._buttons], np.uint8)

    def run(self, frames: int, pressed: Iterable[str] = ()) -> None:
        self.emulator.set_button_mask(self.mask(pressed), 0)
        for _ in range(frames):
            self.emulator.step()

    def save(self) -> bytes:
        return bytes(self.emulator.get_state())

    def load(self, state: bytes) -> None:
        if not self.emulator.set_state(state):
            raise UsageError("the emulator can't load the save state to start from.")

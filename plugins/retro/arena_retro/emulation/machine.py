"""A console with a game in it."""

import ctypes
import functools
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import stable_retro

from arena.contracts import Array
from arena.errors import UsageError
from arena_retro.console import Console


class Machine:
    def __init__(self, rom: Path, console: Console) -> None:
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
        self._console, self._pad = console, 0
        self._core = ctypes.CDLL(stable_retro.get_core_path(console.system))
        self._core.retro_serialize_size.restype = ctypes.c_size_t
        self.power_on = self.save()

    def hold(self, pad: int) -> None:
        if pad != self._pad:
            self.emulator.set_button_mask(_mask(pad, len(self._console.buttons)), 0)
            self._pad = pad

    def run(self, frames: int, pressed: Iterable[str] = ()) -> None:
        self.hold(self._console.pad(pressed))
        for _ in range(frames):
            self.emulator.step()

    def save(self) -> bytes:
        # stable-retro's `get_state` hands the core uninitialised memory, of which the Genesis
        # fills a seventh, with gaps. The rest would leak whatever this process had held.
        state = ctypes.create_string_buffer(self._core.retro_serialize_size())
        self._core.retro_serialize(state, ctypes.c_size_t(len(state)))
        return state.raw

    def load(self, state: bytes) -> None:
        if not self.emulator.set_state(state):
            raise UsageError("the emulator can't load the save state to start from.")


@functools.cache
def _mask(pad: int, buttons: int) -> Array:
    return (pad >> np.arange(buttons) & 1).astype(np.uint8)

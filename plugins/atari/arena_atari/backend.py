"""What each Atari game declares."""

import functools
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import attrs
from ale_py import ALEInterface, LoggerMode, roms

from arena.contracts import Backend, ConsoleSettings, Emulators, Game, Setup, View
from arena_atari.emulators import BUTTONS, AtariEmulators, buttons_of

_TWO_PLAYERS_ONLY = {"combat", "joust", "maze_craze", "warlords"}
_ROMS = {
    rom.title().replace("_", ""): rom
    for rom in roms.get_all_rom_ids()
    if rom not in _TWO_PLAYERS_ONLY
}
_REFERENCES = tomllib.loads(Path(__file__).with_name("references.toml").read_text())


class Atari(Backend):
    Settings = ConsoleSettings

    def games(self) -> Iterable[str]:
        return _ROMS

    def describe(self, name: str) -> Game:
        return Game(
            name=name,
            buttons=BUTTONS,
            combos=_inspect(name).combos,
            variables=("lives",),
            shapers=("clip",),
            defaults=ConsoleSettings.DEFAULTS,
            max_frames=ConsoleSettings.MAX_FRAMES,
            references=_REFERENCES.get(name, {}),
            memory=3_000_000,
        )

    def open(self, setup: Setup, view: View, count: int, threads: int) -> Emulators:
        view = attrs.evolve(view, size=view.size or _inspect(setup.game.name).screen)
        return AtariEmulators(_ROMS[setup.game.name], setup, view, count, threads)


class _Cartridge(NamedTuple):
    combos: tuple[tuple[str, ...], ...]
    screen: tuple[int, int]


@functools.cache
def _inspect(name: str) -> _Cartridge:
    ALEInterface.setLoggerMode(LoggerMode.Error)
    console = ALEInterface()
    console.loadROM(str(roms.get_rom_path(_ROMS[name])))
    height, width = console.getScreenDims()
    return _Cartridge(tuple(map(buttons_of, console.getMinimalActionSet())), (height, width))

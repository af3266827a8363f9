"""An integration: the files that tell how to play one game, in stable-retro's form."""

import functools
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.contracts import ConsoleSettings, Game
from arena.errors import UsageError
from arena_retro import files
from arena_retro.console import Console
from arena_retro.emulation.job import Cartridge, Rules
from arena_retro.roms import store
from arena_retro.rules.contest import ContestPlan
from arena_retro.rules.fights import FightPlan
from arena_retro.rules.plans import Names, parse
from arena_retro.rules.scenarios import Scenario

_RULE_FILES = ("fight.toml", "contest.toml", "scenario.json")


class Integration:
    def __init__(self, console: Console, name: str, folders: Sequence[Path]) -> None:
        """A file in an earlier folder overrides one of the same name in a later folder."""
        self.console, self.name, self.folders = console, name, folders
        self.id = f"{console.prefix}:{name}"
        self._files = {
            path.name.casefold(): path
            for folder in reversed(folders)
            for path in sorted(folder.iterdir())
            if path.is_file()
        }

    @functools.cached_property
    def hashes(self) -> list[str]:
        """The SHA-1 of each dump of the game that it is known to fit."""
        content = files.read(self._files["rom.sha"]) if "rom.sha" in self._files else b""
        hashes = [each.decode().lower() for each in re.findall(rb"\b[0-9a-fA-F]{40}\b", content)]
        if content and not hashes:
            raise UsageError(f"{self._files['rom.sha']} holds no SHA-1 hash in UTF-8.")
        return hashes

    @functools.cached_property
    def variables(self) -> tuple[str, ...]:
        found = self._json("data.json").get("info")
        if not isinstance(found, dict):
            raise UsageError(f'{self._files["data.json"]} needs a table "info" of variables.')
        for name, entry in found.items():
            whole = isinstance(entry, dict) and isinstance(entry.get("address"), int)
            if not whole or not re.fullmatch(r"[<>=|]{1,2}[iudn][1-8]", str(entry.get("type"))):
                raise UsageError(
                    f"In {self._files['data.json']}, {name} needs a number as its address and a "
                    f'type such as "|u1" or "<u2", but it is {json.dumps(entry)}.'
                )
        return tuple(found)

    @functools.cached_property
    def rules(self) -> Rules:
        path = self._foremost(_RULE_FILES) or self._require("scenario.json")
        names = Names(path.name.casefold(), self.console.buttons, self.variables)
        if names.file == "fight.toml":
            return parse(FightPlan, files.read(path), path).fitted(names)
        if names.file == "contest.toml":
            return parse(ContestPlan, files.read(path), path).fitted(names)
        return Scenario.of(self._json("scenario.json"), self.variables)

    @functools.cached_property
    def game(self) -> Game:
        game = Game(
            name=self.name,
            buttons=self.console.buttons,
            combos=self.console.combos,
            variables=self.variables,
            levels=tuple(self.states),
            default_level=self.default_state,
            shapers=("clip",),
            defaults=ConsoleSettings.DEFAULTS,
            max_frames=ConsoleSettings.MAX_FRAMES,
            memory=60_000_000,
            movie_suffix=".bk2",
        )
        if not isinstance(self.rules, Scenario):
            return self.rules.describe(game)
        if not game.levels:
            raise UsageError(f"The integration of {self.id} has no .state to start from.")
        return game

    @property
    def retro_name(self) -> str:
        """What stable-retro calls it, or would."""
        name, shipped = f"{self.name}-{self.console.system}", self.folders[-1].name
        return shipped if shipped.startswith(name) else name

    @property
    def obstacle(self) -> str | None:
        if self.rom_path:
            return None
        if not self.hashes:
            return f"its folder has no rom{self.console.suffix}."
        return (
            "its ROM is missing. Import yours with `arena roms import PATH`, or try "
            f"{self.console.stand_in}, which needs none."
        )

    @functools.cached_property
    def states(self) -> dict[str, Path]:
        states = (path for name, path in sorted(self._files.items()) if name.endswith(".state"))
        return {path.stem: path for path in states if not path.name.startswith(("_", "."))}

    @property
    def default_state(self) -> str | None:
        wanted = "metadata.json" in self._files and self._json("metadata.json").get("default_state")
        return next(
            (name for name in self.states if name.casefold() == str(wanted).casefold()), None
        )

    @property
    def rom_path(self) -> Path | None:
        """The integration's own ROM, or else the one that the user has imported."""
        return self._own_rom or store.find(self.console, self.name)

    def rom(self) -> bytes:
        if not (path := self.rom_path):
            raise UsageError(f"{self.id} can't be played: {self.obstacle}")
        if not self._own_rom:
            return store.load(path)
        rom = self.console.clean(files.read(path))
        # A ROM that the user has put in an overriding folder needn't be the dump that we know.
        listed_beside_it = self._files.get("rom.sha", Path()).parent == path.parent
        if listed_beside_it and (found := store.sha1(rom)) not in self.hashes:
            raise UsageError(
                f"{path} has the SHA-1 {found}, which the rom.sha beside it doesn't list. "
                "It is cut short, or another game."
            )
        return rom

    def cartridge(self) -> Cartridge:
        """With a folder of clean copies, as the emulator needs them. Any change makes a new one."""
        rom = f"rom{self.console.suffix}"
        content = {rom: self.rom()}
        content["data.json"] = json.dumps(self._json("data.json")).encode()
        if isinstance(self.rules, Scenario):
            scenario = self._json("scenario.json")
            content["scenario.json"] = json.dumps(scenario).encode()
            for script in map(str, scenario.get("scripts", ())):
                content[script] = files.read(self._require(script)).removeprefix(b"\xef\xbb\xbf")
        summary = repr(({name: store.sha1(each) for name, each in content.items()}, self.rules))
        digest = hashlib.sha256(summary.encode()).hexdigest()[:16]
        folder = files.home() / "prepared" / f"{self.console.prefix}-{self.name}-{digest}"
        for name, wanted in content.items():
            if not (folder / name).exists() or files.read(folder / name) != wanted:
                files.write(folder / name, wanted)
        return Cartridge(
            name=self.retro_name, rom=folder / rom, states=self.states, rules=self.rules
        )

    @property
    def _own_rom(self) -> Path | None:
        suffixes = (self.console.suffix, *self.console.other_suffixes)
        return self._foremost([f"rom{suffix}" for suffix in suffixes])

    def _foremost(self, names: Sequence[str]) -> Path | None:
        """Of the files with these names, the one in the earliest folder."""
        found = [self._files[name] for name in names if name in self._files]
        return min(found, key=lambda path: self.folders.index(path.parent), default=None)

    def _require(self, name: str) -> Path:
        if name.casefold() not in self._files:
            raise UsageError(f"The integration of {self.id} in {self.folders[0]} has no {name}.")
        return self._files[name.casefold()]

    def _json(self, name: str) -> dict[str, Any]:
        path = self._require(name)
        try:
            document = json.loads(files.read(path))
            if not isinstance(document, dict):
                raise ValueError("it must be an object")
        except (ValueError, RecursionError) as fault:
            raise UsageError(f"Can't read {path} as JSON: {fault}") from fault
        return document

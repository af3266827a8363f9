"""A backend for any console of stable-retro's."""

import copy
import functools
import re
from collections.abc import Callable, Iterable, Mapping
from importlib import util
from pathlib import Path
from typing import Any, ClassVar

import attrs

from arena.contracts import Backend, ConsoleSettings, Emulators, Game, Movie, Setup, View
from arena.errors import UsageError, choose
from arena.settings import setting
from arena_retro import files, series
from arena_retro.console import Console
from arena_retro.emulation.job import Cartridge, Job
from arena_retro.emulation.pool import Pool
from arena_retro.integration import Integration
from arena_retro.movies import Bk2, nearest_actions
from arena_retro.roms.store import find, sha1
from arena_retro.rules.contest import ContestPlan
from arena_retro.rules.fights import FightPlan


@attrs.frozen(kw_only=True)
class RetroSettings(ConsoleSettings):
    character: str = setting("", "Who you play, in a fighting game.", open_to=("eval",))
    integration: str = setting(
        "",
        "A folder whose files define the game, or override its own. Give it to every command.",
        open_to=("resume", "eval"),
    )


class RetroBackend(Backend):
    """The target of a game that is added to it is the `Path` of an integration's folder.

    Or it is a tuple of other games' names: a series, whose levels and sets span them.
    """

    Settings = RetroSettings
    console: ClassVar[Console]

    def __init__(self, added: Mapping[str, Callable[[], Any]]) -> None:
        super().__init__(added)
        self._shipped = _shipped(self.console.system)
        self._overrides: dict[str, Path] = {}

    def games(self) -> Iterable[str]:
        return self._shipped.keys() | self.added.keys() | self._overrides.keys()

    def with_integration(self, name: str, folder: Path) -> Backend:
        if not folder.is_dir():
            raise UsageError(f"env.integration must be a folder, and {folder} is not one.")
        if not re.fullmatch(r"[\w-]+", name):
            raise UsageError(f"A game's name may hold only letters, digits, - and _; got {name!r}.")
        name = next((each for each in self.games() if each.casefold() == name.casefold()), name)
        if isinstance(games := self._target(name), tuple):
            raise UsageError(f"env.integration is for one game, and {name} is {', '.join(games)}.")
        other = copy.copy(self)
        other._overrides = {name: folder.absolute()}
        return other

    def integrations(self, name: str) -> list[Integration]:
        """A game's own, or those of each game in a series."""
        if isinstance(added := self._target(name), tuple):
            return [each for game in added for each in self.integrations(game)]
        folders = (self._overrides.get(name), added, self._shipped.get(name))
        return [Integration(self.console, name, [folder for folder in folders if folder])]

    def obstacle(self, name: str) -> str | None:
        try:
            obstacles = [each.obstacle for each in self.integrations(name)]
        except UsageError as fault:
            return str(fault)
        return obstacles[0] if all(obstacles) else None

    def stored_files(self, name: str) -> Mapping[str, Path]:
        roms = filter(None, (find(self.console, each.name) for each in self.integrations(name)))
        return {rom.relative_to(files.home()).as_posix(): rom for rom in roms}

    def describe(self, name: str) -> Game:
        parts = self.integrations(name)
        return parts[0].game if len(parts) == 1 else series.describe(name, parts)

    def open(self, setup: Setup, view: View, count: int, threads: int) -> Emulators:
        parts = self.integrations(setup.game.name)
        cartridges: dict[str, Cartridge] = {}
        for part in parts:
            levels = [each for each in setup.levels if each in part.game.levels]
            if levels or not setup.levels:
                cartridges |= dict.fromkeys(levels or [""], part.cartridge())
        return Pool(self._job(setup, view, parts[0], cartridges), count)

    def read_movie(self, setup: Setup, path: Path) -> Movie:
        movie, id = Bk2.read(path, self.console), f"{self.console.prefix}:{setup.game.name}"
        parts = self.integrations(setup.game.name)
        if not (part := next((each for each in parts if movie.is_of(each.retro_name)), None)):
            raise UsageError(f"The movie {path} is of {movie.game}, not of {id}.")
        cartridges = {"": part.cartridge()}
        if movie.rom_sha1 not in (None, sha1(part.rom())):
            raise UsageError(
                f"The movie {path} was made with another ROM of {part.id}, whose SHA-1 is "
                f"{movie.rom_sha1}, so it would not play the same."
            )

        def open(view: View) -> Emulators:
            job = self._job(setup, view, part, cartridges)
            return Pool(attrs.evolve(job, id=f"{id} in the movie {path}", movie=movie), count=1)

        pressed = [self.console.pressed(pad) for pad in movie.steps(setup.settings.skip)]
        alike = part.rules.jump if isinstance(part.rules, ContestPlan) else ()
        return Movie(*nearest_actions(pressed, setup.combos, alike), open)

    def _target(self, name: str) -> Any:
        return self.added[name]() if name in self.added else None

    def _job(
        self, setup: Setup, view: View, part: Integration, cartridges: Mapping[str, Cartridge]
    ) -> Job:
        settings, id = setup.settings, f"{self.console.prefix}:{setup.game.name}"
        characters = part.rules.characters if isinstance(part.rules, FightPlan) else {}
        character = ""
        if characters or settings.character:
            character = choose(f"character of {id}", settings.character, characters)
        size = view.size or self.console.screen
        return Job(
            id=id,
            console=self.console,
            cartridges=cartridges,
            character=character,
            combos=setup.combos,
            variables=setup.game.variables,
            frame_shape=(*size, 3) if view.colour else size,
            skip=settings.skip,
            sticky=settings.sticky,
            noops=settings.noops,
        )


@functools.cache
def _shipped(system: str) -> dict[str, Path]:
    """stable-retro's integrations for a console, but for the stubs that name no ROM."""
    package = util.find_spec("stable_retro")
    assert package
    assert package.origin
    data = Path(package.origin).with_name("data")
    return {
        path.parent.name.partition(f"-{system}")[0]: path.parent
        for tier in ("experimental", "contrib", "stable")
        for path in data.glob(f"{tier}/*-{system}*/rom.sha")
        if path.stat().st_size
    }

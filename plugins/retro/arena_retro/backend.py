"""A backend for any console of stable-retro's."""

import copy
import functools
import re
from collections.abc import Callable, Iterable, Mapping
from importlib import util
from pathlib import Path
from typing import Any, ClassVar

import attrs

from arena.contracts import Backend, Emulators, EnvSettings, Game, Setup, View
from arena.errors import UsageError, choose
from arena.settings import setting
from arena_retro.console import Console
from arena_retro.emulation.job import Job
from arena_retro.emulation.pool import Pool
from arena_retro.fights import REFEREE_VARIABLES
from arena_retro.integration import Integration

MAX_FRAMES = 108_000  # Half an hour.


@attrs.frozen(kw_only=True)
class RetroSettings(EnvSettings):
    noops: int = setting(
        30,
        "A game starts after up to this many idle frames.",
        low=0,
        high=1000,
        open_to=("resume", "eval"),
    )
    character: str = setting("", "Who you play, in a fighting game.", open_to=("eval",))
    integration: str = setting(
        "",
        "A folder whose files define the game, or override its own. Give it to every command.",
        open_to=("resume", "eval"),
    )


class RetroBackend(Backend):
    """The target of a game that is added to it is the `Path` of an integration's folder."""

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
        known = (each for each in self.games() if each.casefold() == name.casefold())
        other = copy.copy(self)
        other._overrides = {next(known, name): folder.absolute()}
        return other

    def integration(self, name: str) -> Integration:
        added = self.added[name]() if name in self.added else None
        folders = (self._overrides.get(name), added, self._shipped.get(name))
        return Integration(self.console, name, [folder for folder in folders if folder])

    def obstacle(self, name: str) -> str | None:
        try:
            integration = self.integration(name)
        except UsageError as fault:
            return str(fault)
        if integration.rom_path:
            return None
        if not integration.hashes:
            return f"its folder has no rom{self.console.suffix}."
        return (
            "its ROM is missing. Import yours with `arena roms import PATH`, or try "
            f"{self.console.stand_in}, which needs none."
        )

    def describe(self, name: str) -> Game:
        integration = self.integration(name)
        game = Game(
            name=name,
            buttons=self.console.buttons,
            combos=self.console.combos,
            variables=integration.variables,
            levels=tuple(integration.states),
            default_level=integration.default_state,
            shapers=("clip",),
            defaults={"skip": 4, "sticky": 0.25},
            max_frames=MAX_FRAMES,
            memory=60_000_000,
        )
        if not (fight := integration.fight):
            if not game.levels:
                raise UsageError(
                    f"The integration of {integration.id} has no .state to start from."
                )
            return game
        return attrs.evolve(
            game,
            roles=fight.roles,
            variables=tuple(dict.fromkeys((*game.variables, *REFEREE_VARIABLES))),
            has_winner=True,
            levels=tuple(fight.levels),
            default_level=fight.default_level or None,
            reducer="fighter",
            shapers=("damage", "outcome"),
            defaults={**game.defaults, "character": fight.default_character},
        )

    def open(self, setup: Setup, view: View, count: int, threads: int) -> Emulators:
        integration, settings = self.integration(setup.game.name), setup.settings
        characters = integration.fight.characters if integration.fight else {}
        character = ""
        if characters or settings.character:
            character = choose(f"character of {integration.id}", settings.character, characters)
        size = view.size or self.console.screen
        job = Job(
            id=integration.id,
            rom=integration.prepare() / f"rom{self.console.suffix}",
            states=integration.states,
            fight=integration.fight,
            character=character,
            buttons=self.console.buttons,
            combos=setup.combos,
            variables=setup.game.variables,
            frame_shape=(*size, 3) if view.colour else size,
            skip=settings.skip,
            sticky=settings.sticky,
            noops=settings.noops,
        )
        return Pool(job, count, setup.levels)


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
    }

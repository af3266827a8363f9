"""Reads ids of the form `backend:Game` or `backend:Game/Level`."""

import contextlib
import functools
import re
from pathlib import Path

import attrs

from arena.contracts import Backend, Game
from arena.errors import UsageError, choose
from arena.registry import INSTALL_STEP, Registry, registry


@attrs.frozen
class Located:
    id: str
    """As the backend spells it."""
    backend: Backend
    game: Game
    levels: tuple[str, ...]
    """The levels that the id stands for."""
    obstacle: str | None
    """What keeps it from being played, such as a missing ROM."""


def backend(prefix: str) -> Backend:
    """The backend of an id prefix, with the games that other plugins add to it."""
    return _backend(registry(), prefix)


@functools.cache
def _backend(plugins: Registry, prefix: str) -> Backend:
    name = plugins.find("envs", prefix).component.name
    added = {}
    for entry in plugins.entries("games"):
        owner, _, game = entry.component.name.partition(":")
        if owner.casefold() == name.casefold():
            added[game] = functools.partial(plugins.load, "games", entry.component.name)
    made: Backend = plugins.load("envs", name)(added)
    return made


def locate(env: str, integration: str = "") -> Located:
    """Find a game. `integration` is a folder of the user's that defines or overrides it."""
    prefix, colon, path = env.strip().partition(":")
    if not colon:
        raise UsageError(f"{env!r} is not a game's id, which is backend:Game. {_suggest(env)}")
    prefix = registry().find("envs", prefix).component.name
    if ":" in path:
        raise UsageError(
            f"{env!r} has a second colon. An id never names a module, as that would import code."
        )
    source = backend(prefix)
    name, slash, level = path.partition("/")
    if path.casefold() in map(str.casefold, source.games()):  # Some names have a slash.
        name, slash = path, ""
    if integration:
        source = source.with_integration(name, Path(integration).expanduser())
    ids = {f"{prefix}:{each}": each for each in source.games()}
    if name.casefold() not in map(str.casefold, ids.values()):
        if meant := _respell(path, prefix) or games_meant(path):
            raise UsageError(f"Unknown game {env!r}. Did you mean {' or '.join(meant)}?")
    name = ids[choose("game", f"{prefix}:{name}", ids, f"See `arena list envs {prefix}`.")]

    game = source.describe(name)
    id, chosen = f"{prefix}:{name}", game.default_level
    if slash:
        chosen = choose(f"level of {id}", level, (*game.levels, *game.sets))
        id += f"/{chosen}"
    levels = game.sets.get(chosen, (chosen,)) if chosen else game.levels
    return Located(id, source, game, levels, source.obstacle(name))


def games_meant(text: str) -> list[str]:
    """The ids, on any backend, of a game that `text` names in some other way."""
    meant = []
    for entry in registry().entries("envs"):
        with contextlib.suppress(UsageError):  # An unusable backend has nothing to suggest.
            meant += _respell(text, entry.component.name)
    return meant


def _suggest(text: str) -> str:
    if meant := games_meant(text):
        return f"Did you mean {' or '.join(meant)}?"
    return f"`arena list envs` shows the backends. To add arena's own, {INSTALL_STEP}."


def _respell(text: str, prefix: str) -> list[str]:
    """The id of the game inside another tool's spelling, such as `Maker/NameVariant-v4`."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    starts = [letters(part) for part in text.split("/")]
    found = [
        name
        for name in backend(prefix).games()
        if any(start.startswith(letters(name)) for start in starts)
    ]
    return [f"{prefix}:{max(found, key=len)}"] if found else []

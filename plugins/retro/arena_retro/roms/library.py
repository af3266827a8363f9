"""Imports and lists ROMs. This is the Python API of `arena roms`."""

import collections
import contextlib
from os import PathLike
from pathlib import Path
from typing import Any

import arena
from arena.errors import UsageError, choose
from arena_retro import files
from arena_retro.backend import RetroBackend
from arena_retro.integration import Integration
from arena_retro.roms import store
from arena_retro.roms.sources import Found, walk

Rows = list[dict[str, Any]]


def import_roms(*paths: str | PathLike[str], as_game: str | None = None) -> dict[str, Rows]:
    """Copy every known ROM under `paths` to the store. `as_game` takes one ROM on trust."""
    sources = [Path(path).expanduser() for path in paths]
    for source in sources:
        if not source.exists():
            raise UsageError(f"There is no file or folder {source}.")
    integrations = _integrations()
    found = (each for source in sources for each in walk(source))
    if as_game:
        integration = integrations[choose("game", as_game, integrations)]
        only, extra = next(found, None), next(found, None)
        if not only or extra:
            raise UsageError("--as takes exactly one ROM.")
        if not only.content:
            raise UsageError(f"Can't import {only.name}: {only.trouble or 'it is empty'}.")
        return {"imported": [_keep(only, integration)], "skipped": []}

    known = collections.defaultdict(list)
    for integration in integrations.values():
        for sha1 in integration.hashes:
            known[sha1].append(integration)
    consoles = {integration.console for integration in integrations.values()}
    result: dict[str, Rows] = {"imported": [], "skipped": []}
    for each in found:
        if each.content is None:
            result["skipped"].append({"file": each.name, "sha1": None, "reason": each.trouble})
            continue
        hashes = {store.sha1(console.clean(each.content)) for console in consoles}
        games = [game for sha1 in hashes for game in known.get(sha1, ())]
        result["imported"] += [_keep(each, game) for game in games]
        if not games:
            sha1 = store.sha1(each.content)
            reason = f"no known game has its SHA-1, {sha1}"
            result["skipped"].append({"file": each.name, "sha1": sha1, "reason": reason})
    return result


def list_roms() -> dict[str, Any]:
    """The games that have a ROM, imported or shipped with them."""
    rows = [{"env": id, "file": game.rom_path} for id, game in _integrations().items()]
    return {"store": files.home() / "roms", "roms": [row for row in rows if row["file"]]}


def _keep(found: Found, game: Integration) -> dict[str, Any]:
    assert found.content
    store.add(game.console, game.name, game.console.clean(found.content))
    return {"file": found.name, "env": game.id}


def _integrations() -> dict[str, Integration]:
    integrations: dict[str, Integration] = {}
    for row in arena.installed("envs")["envs"]:
        with contextlib.suppress(UsageError):  # `arena list` shows what is broken.
            if isinstance(backend := arena.backend(row["name"]), RetroBackend):
                for name in sorted(backend.games()):
                    with contextlib.suppress(UsageError):
                        integrations |= {each.id: each for each in backend.integrations(name)}
    if not integrations:
        raise UsageError("No backend that takes ROMs can be used. `arena list envs` says why.")
    return integrations

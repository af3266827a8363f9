"""What is installed, as plain data. Listing imports no component."""

from collections.abc import Mapping
from typing import Any

from arena.errors import choose
from arena.registry import INSTALL_STEP, KINDS, registry

Listing = dict[str, list[dict[str, Any]]]


def installed(kind: str | None = None, prefix: str | None = None) -> Listing:
    """Components of every kind or of one, each with an `error` that is None if it is usable.

    With a backend's `prefix`, its games.
    """
    listing: Listing = {
        each: [
            {"name": part.name, "summary": part.summary, "package": package, "error": error}
            for part, package, error in registry().entries(each)
        ]
        for each in KINDS
    }
    listing["plugins"] = [plugin._asdict() for plugin in registry().plugins]
    if prefix is not None:
        choose("kind with prefixes", kind or "envs", ["envs"])
        return {"envs": _games(prefix)}
    if kind is None:
        return listing
    backends = [row["name"] for row in listing["envs"]]
    kind = choose("kind", kind, (*backends, *listing))
    return {kind: listing[kind]} if kind in listing else {"envs": _games(kind)}


def component(kind: str, name: str) -> Any:
    """The class behind a name. `kind` is as for `installed`."""
    return registry().load(choose("kind", kind, KINDS), name)


def info(name: str, *, settings: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """A component's settings and presets, or a game's levels, actions and variables."""
    # These need numpy, which listing does without.
    from arena import descriptions
    from arena.games.ids import games_meant

    kinds = {
        entry.component.name: kind
        for kind in ("reducers", "shapers", "envs", "agents")
        for entry in registry().entries(kind)
    }
    if ":" in name or "/" in name:
        return descriptions.of_game(name, settings)
    if name.casefold() not in map(str.casefold, kinds) and games_meant(name):
        return descriptions.of_game(name, settings)  # To be refused with the right id.
    advice = f"A game's id is backend:Game. To add arena's own plugins, {INSTALL_STEP}."
    name = choose("name", name, kinds, advice)
    return descriptions.of_component(kinds[name], name)


def _games(prefix: str) -> list[dict[str, Any]]:
    from arena.games.ids import backend

    prefix = registry().find("envs", prefix.removesuffix(":")).component.name
    source = backend(prefix)
    return [
        {"name": f"{prefix}:{name}", "error": source.obstacle(name)}
        for name in sorted(source.games())
    ]

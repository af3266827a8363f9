"""Finds what the installed plugins offer. One plugin's fault never stops the others."""

import functools
import pkgutil
import re
from collections.abc import Iterable
from importlib import metadata, util
from typing import Any, NamedTuple

import pluggy

from arena.errors import UsageError, choose
from arena.hooks import Component, Hooks

KINDS = {
    "agents": "agent",
    "envs": "backend",
    "shapers": "shaper",
    "reducers": "reducer",
    "games": "game",
    "commands": "command",
}
"""Each hook's suffix, and what one of its components is called."""

INSTALL_STEP = "run `pip install .` in arena's checkout, as its README says"

# A shaper's name is also a section of the settings, and `none` turns shaping off.
_RESERVED = {"agent", "env", "actions", "reward", "none"}


class Plugin(NamedTuple):
    name: str
    package: str
    version: str
    error: str | None


class Entry(NamedTuple):
    component: Component
    package: str
    error: str | None


class Registry:
    def __init__(self, entry_points: Iterable[metadata.EntryPoint]) -> None:
        self.plugins: list[Plugin] = []
        self._offers: dict[str, list[tuple[Component, str]]] = {kind: [] for kind in KINDS}
        for point in sorted(entry_points, key=lambda point: point.name):
            package, version = (point.dist.name, point.dist.version) if point.dist else ("", "")
            error = None
            try:
                for kind, components in _call_hooks(point.load()).items():
                    self._offers[kind] += [(component, package) for component in components]
            except (Exception, SystemExit) as fault:
                error = f"{type(fault).__name__}: {fault}"
            self.plugins.append(Plugin(point.name, package, version, error))

    def entries(self, kind: str) -> list[Entry]:
        return [
            Entry(component, package, self._obstacle(kind, component))
            for component, package in sorted(self._offers[kind])
        ]

    def find(self, kind: str, name: str) -> Entry:
        """The usable entry that a user means by `name`."""
        entries = {entry.component.name: entry for entry in self.entries(kind)}
        advice = f"If it is one of arena's own that isn't installed yet, {INSTALL_STEP}."
        for plugin in self.plugins:
            if plugin.error:
                advice += f" The plugin {plugin.package} failed to load ({plugin.error})."
        entry = entries[choose(KINDS[kind], name, entries, advice)]
        if entry.error:
            raise UsageError(f"The {KINDS[kind]} {name!r} can't be used: {entry.error}.")
        return entry

    def load(self, kind: str, name: str) -> Any:
        """Import a component's class."""
        entry = self.find(kind, name)
        try:
            return pkgutil.resolve_name(entry.component.target)
        except (Exception, SystemExit) as fault:
            raise UsageError(
                f"The {KINDS[kind]} {name!r} from {entry.package} failed to load: "
                f"{type(fault).__name__}: {fault}"
            ) from fault

    def _obstacle(self, kind: str, component: Component) -> str | None:
        name = component.name.casefold()
        owners = [package for each, package in self._offers[kind] if each.name.casefold() == name]
        if len(owners) > 1:
            return f"both {' and '.join(owners)} offer this name; uninstall one of them"
        if missing := [module for module in component.requires if not util.find_spec(module)]:
            return f"it needs {', '.join(missing)}; reinstall {owners[0]} with its dependencies"
        return None


def _call_hooks(plugin: object) -> dict[str, list[Component]]:
    # A manager for each plugin tells whose component, and whose exception, each one is.
    manager = pluggy.PluginManager("arena")
    manager.add_hookspecs(Hooks)
    manager.register(plugin)
    manager.check_pending()
    return {
        kind: [
            _checked(kind, each) for got in getattr(manager.hook, f"arena_{kind}")() for each in got
        ]
        for kind in KINDS
    }


def _checked(kind: str, component: object) -> Component:
    if not isinstance(component, Component):
        raise TypeError(f"a hook must return a list of arena.hooks.Component, got {component!r}")
    words = component.name.split(":")
    if len(words) != (2 if kind == "games" else 1):
        raise ValueError(
            f"a game is named backend:Game, and nothing else is; got {component.name!r}"
        )
    if not all(re.fullmatch(r"[A-Za-z0-9][\w-]*", word) for word in words):
        raise ValueError(f"the name {component.name!r} may hold only letters, digits, - and _")
    if component.name.casefold() in _RESERVED:
        raise ValueError(f"the name {component.name!r} is reserved")
    if not all(module.isidentifier() for module in component.requires):
        raise ValueError(f"requires must name top-level modules, got {component.requires!r}")
    return component


@functools.cache
def registry() -> Registry:
    """What is installed, read once in each process."""
    return Registry(metadata.entry_points(group="arena"))

"""Finds what the installed plugins offer. One plugin's fault never stops the others."""

import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from importlib import metadata, util
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from arena import plugin_files
from arena.errors import UsageError, choose
from arena.hooks import CONTRACTS, RESERVED, Component, Hooks

KINDS = {
    "agents": "agent",
    "envs": "backend",
    "shapers": "shaper",
    "reducers": "reducer",
    "games": "game",
    "commands": "command",
    "executors": "executor",
    "loggers": "logger",
}
"""Each hook's suffix, and what one of its components is called."""

INSTALL_STEP = "run `pip install .` in arena's checkout, as its README says"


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
    def __init__(
        self, entry_points: Iterable[metadata.EntryPoint], files: Mapping[str, Path]
    ) -> None:
        self.plugins: list[Plugin] = []
        self._offers: dict[str, list[tuple[Component, str]]] = {kind: [] for kind in KINDS}
        for point in sorted(entry_points, key=lambda point: point.name):
            package, version = (point.dist.name, point.dist.version) if point.dist else ("", "")
            self.plugins.append(
                Plugin(point.name, package, version, self._add(point.load, package))
            )
        for module, path in files.items():
            before = sum(map(len, self._offers.values()))
            load = functools.partial(importlib.import_module, module)
            if error := self._add(load, str(path), {path.stem: module}):
                raise UsageError(f"The plugin {path} failed to load: {error}")
            if sum(map(len, self._offers.values())) == before:
                raise UsageError(f"The plugin {path} offers nothing. Each hook needs @hookimpl.")
            self.plugins.append(Plugin(path.stem, str(path), "", None))

    def _add(
        self, load: Callable[[], object], package: str, modules: Mapping[str, str] = {}
    ) -> str | None:
        """Take a plugin's offers, or say why not. `modules` are the true names of some targets'."""
        try:
            plugin = load()
            if (wanted := getattr(plugin, "ARENA_CONTRACTS", 1)) != CONTRACTS:
                return (
                    f"it was written for version {wanted!r} of the contracts, and this arena has "
                    f"version {CONTRACTS}; upgrade the older of the two"
                )
            offers = _call_hooks(plugin)
        except (Exception, SystemExit) as fault:
            return f"{type(fault).__name__}: {fault}"
        for kind, components in offers.items():
            for component in components:
                module, colon, name = component.target.partition(":")
                target = modules.get(module, module) + colon + name
                self._offers[kind].append((component._replace(target=target), package))
        return None

    def entries(self, kind: str) -> list[Entry]:
        return [
            Entry(component, package, self._obstacle(kind, component))
            for component, package in sorted(self._offers[kind])
        ]

    def find(self, kind: str, name: str) -> Entry:
        """The usable entry that a user means by `name`."""
        entries = {entry.component.name: entry for entry in self.entries(kind)}
        advice = (
            f"If it is one of arena's own that isn't installed yet, {INSTALL_STEP}. "
            "If it is in a file, every command needs --plugin FILE.py."
        )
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
            remedy = component.remedy or f"reinstall {owners[0]} with its dependencies"
            return f"it needs {', '.join(missing)}; {remedy}"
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
    if not isinstance(component.target, str):
        raise TypeError(f"a target is text, as in 'my_module:MyClass'; got {component.target!r}")
    words = component.name.split(":")
    if len(words) != (2 if kind == "games" else 1):
        raise ValueError(
            f"a game is named backend:Game, and nothing else is; got {component.name!r}"
        )
    if not all(re.fullmatch(r"[A-Za-z0-9][\w-]*", word) for word in words):
        raise ValueError(f"the name {component.name!r} may hold only letters, digits, - and _")
    if component.name.casefold() in RESERVED:
        raise ValueError(f"the name {component.name!r} is reserved")
    if not all(module.isidentifier() for module in component.requires):
        raise ValueError(f"requires must name top-level modules, got {component.requires!r}")
    return component


def registry() -> Registry:
    """What is installed, read once in each process, and what is in the plugin files in use."""
    return _registry(tuple(plugin_files.in_use.items()))


@functools.cache
def _registry(files: tuple[tuple[str, Path], ...]) -> Registry:
    return Registry(metadata.entry_points(group="arena"), dict(files))

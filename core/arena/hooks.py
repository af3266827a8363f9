"""The hooks that plugins implement. They only register; none is called during a game."""

from collections.abc import Iterable
from typing import NamedTuple

import pluggy

hookspec = pluggy.HookspecMarker("arena")
hookimpl = pluggy.HookimplMarker("arena")

CONTRACTS = 1
"""The version of the hooks and contracts. A plugin's module gives its own as `ARENA_CONTRACTS`."""

RESERVED = {"agent", "env", "actions", "reward", "none"}
"""No component has these names. A shaper's is also a section of the settings."""


class Component(NamedTuple):
    """A light record of something that a plugin offers."""

    name: str
    summary: str
    target: str
    """The class or object, as `module:object`. It is imported only when chosen."""
    requires: tuple[str, ...] = ()
    """Top-level modules that the target needs, so that `arena list` can say which is missing."""
    remedy: str = ""
    """What to do about a missing one, if reinstalling the plugin wouldn't bring it."""


class Hooks:
    @hookspec
    def arena_agents(self) -> Iterable[Component]:
        """Agents: subclasses of `arena.contracts.Agent`."""
        raise NotImplementedError

    @hookspec
    def arena_envs(self) -> Iterable[Component]:
        """Backends, each named for its id prefix: subclasses of `arena.contracts.Backend`."""
        raise NotImplementedError

    @hookspec
    def arena_shapers(self) -> Iterable[Component]:
        """Reward shapers: subclasses of `arena.contracts.Shaper`."""
        raise NotImplementedError

    @hookspec
    def arena_reducers(self) -> Iterable[Component]:
        """Action reducers: subclasses of `arena.contracts.Reducer`."""
        raise NotImplementedError

    @hookspec
    def arena_games(self) -> Iterable[Component]:
        """Games for another plugin's backend, named `backend:Game`. It says what a target is."""
        raise NotImplementedError

    @hookspec
    def arena_commands(self) -> Iterable[Component]:
        """Subcommands of `arena`: click commands, made with the help of `arena.command`."""
        raise NotImplementedError

    @hookspec
    def arena_executors(self) -> Iterable[Component]:
        """Places for `--on` to run jobs: subclasses of `arena.contracts.Executor`."""
        raise NotImplementedError

    @hookspec
    def arena_loggers(self) -> Iterable[Component]:
        """Trackers for `--log`: subclasses of `arena.contracts.Logger`."""
        raise NotImplementedError

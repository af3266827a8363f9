"""What is asked of every kind of component."""

import functools
import json
import subprocess
import sys
from importlib import metadata
from typing import Any

import attrs
import numpy as np
from gymnasium import Space

import arena

_IMPORTS = """
import importlib, json, sys
import arena.hooks
before = set(sys.modules)
plugin = importlib.import_module(sys.argv[1])
for name in vars(arena.hooks.Hooks):
    if name.startswith("arena_"):
        list(getattr(plugin, name, list)())
added = {name.partition(".")[0] for name in set(sys.modules) - before}
light = {*sys.stdlib_module_names, "arena", sys.argv[1].partition(".")[0]}
print(json.dumps(sorted(added - light)))
"""


class Nonconforming(AssertionError):
    """A component breaks its contract."""


def require(condition: object, remedy: str) -> None:
    if not condition:
        raise Nonconforming(remedy)


def registered(kind: str, name: str, base: type[Any]) -> Any:
    """A component's class, once its registration and settings have been checked."""
    found = arena.component(kind, name)
    require(
        isinstance(found, type) and issubclass(found, base),
        f"The target of {name} must be a subclass of arena.contracts.{base.__name__}.",
    )
    lacking = ", ".join(sorted(found.__abstractmethods__))
    require(not lacking, f"{found.__name__} must implement {lacking}.")
    require(
        attrs.has(found.Settings)
        and all(each.default is not attrs.NOTHING for each in attrs.fields(found.Settings)),
        f"{found.__name__}.Settings must be an attrs class, with a default for every field.",
    )
    [row] = (
        each for each in arena.installed(kind)[kind] if each["name"].casefold() == name.casefold()
    )
    for point in metadata.entry_points(group="arena"):
        if point.dist and point.dist.name == row["package"]:
            heavy = ", ".join(_imported_by(point.module))
            require(
                not heavy,
                f"Registering {point.module} imports {heavy}, which slows down every command. "
                "Import them in the module that a Component's target names.",
            )
    return found


@functools.cache
def _imported_by(module: str) -> list[str]:
    command = [sys.executable, "-P", "-c", _IMPORTS, module]
    done = subprocess.run(command, capture_output=True, text=True)
    require(not done.returncode, f"{module} must import on its own, but:\n{done.stderr}")
    return list(json.loads(done.stdout.splitlines()[-1]))


def require_actions(actions: Any, space: Space[Any], count: int, source: str) -> None:
    shape, kind = (count, *(space.shape or ())), np.dtype(space.dtype)
    require(
        isinstance(actions, np.ndarray)
        and actions.shape == shape
        and np.can_cast(actions.dtype, kind, "same_kind"),
        f"{source} must be a numpy array of shape {shape} and dtype {kind}, with an action for "
        f"each game; got {described(actions)}.",
    )
    require(
        all(each in space for each in actions.astype(kind)),
        f"{source} must lie in {space}; got {actions.tolist()}.",
    )


def described(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"shape {value.shape} and dtype {value.dtype}"
    return f"a {type(value).__name__}"

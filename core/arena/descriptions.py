"""What `arena info` says about a game or a component."""

from collections.abc import Mapping
from typing import Any

from arena import machine, settings
from arena.contracts import View
from arena.games.task import Task
from arena.registry import KINDS, registry


def of_game(env: str, given: Mapping[str, Any] | None) -> dict[str, Any]:
    task = Task.of(env, settings=given)
    located = task.located
    return {
        "name": task.env,
        "kind": "game",
        "levels": list(located.levels if "/" in task.env else located.game.levels),
        "sets": list(located.game.sets),
        "buttons": list(located.game.buttons),
        "actions": list(task.action_names or _padless_actions(task)),
        "variables": list(located.game.variables),
        "reducer": task.reducer,
        "playable": located.obstacle or "yes",
        "shapers": list(task.shapers),
        "max_steps": task.max_steps,
        "references": dict(located.game.references),
        "settings": settings.describe(task.settings("env"), "env"),
    }


def _padless_actions(task: Task) -> tuple[str, ...]:
    spaces = task.spaces(View())
    return spaces.action_names or (str(spaces.action),)


def of_component(kind: str, name: str) -> dict[str, Any]:
    entry, cls = registry().find(kind, name), registry().load(kind, name)
    section = {"agents": "agent", "envs": "env", "reducers": "actions"}.get(kind, name)
    about: dict[str, Any] = {
        "name": name,
        "kind": KINDS[kind],
        "summary": entry.component.summary,
        "package": entry.package,
    }
    here: dict[str, Any] = {}
    if kind == "agents":
        defaults = cls.defaults(cls.pick_device("auto"), machine.cores(), pictures=True)
        here = settings.by_section(defaults).get("agent", {})
        about["default_steps"] = cls.default_steps
        about["presets"] = {preset: dict(values) for preset, values in cls.presets.items()}
        about["ranges"] = [f"{key}={values}" for key, values in cls.ranges.items()]
    elif kind == "shapers":
        about["variables"] = list(cls.variables)
    about["settings"] = settings.describe(settings.build(cls.Settings, section, here), section)
    return about

"""What `arena info` says about a game or a component."""

from typing import Any

from arena import machine, settings
from arena.contracts import View
from arena.games.ids import locate
from arena.games.task import Task
from arena.registry import KINDS, registry


def of_game(env: str) -> dict[str, Any]:
    task, located = Task.resolve(env, None, None), locate(env)
    spaces = task.spaces(View())
    return {
        "name": task.env,
        "kind": "game",
        "observation": list(spaces.observation.shape[1:]),
        "levels": list(located.levels if "/" in task.env else located.game.levels),
        "sets": list(located.game.sets),
        "buttons": list(located.game.buttons),
        "actions": list(spaces.action_names or [str(spaces.action)]),
        "variables": list(located.game.variables),
        "reducer": task.reducer,
        "shapers": list(task.shapers),
        "max_steps": task.max_steps,
        "settings": settings.describe(task.settings("env"), "env"),
    }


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
        defaults = cls.defaults(cls.pick_device("auto"), machine.cores())
        here = settings.by_section(defaults).get("agent", {})
        about["default_steps"] = cls.default_steps
        about["presets"] = {preset: dict(values) for preset, values in cls.presets.items()}
    elif kind == "shapers":
        about["variables"] = list(cls.variables)
    about["settings"] = settings.describe(settings.build(cls.Settings, section, here), section)
    return about

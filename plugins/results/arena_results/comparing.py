"""What tells runs apart."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from typing import Any

import arena

Config = Mapping[str, Any]

INCIDENTAL = ("seed", "device", "log", "checkpoint_seconds", "env.integration")
"""Runs that differ only in these are tries of the same thing."""


def text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(text, value)) or "none"
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def essence(config: Config) -> dict[str, str]:
    return {
        key: text(value)
        for key, value in sorted(config.items())
        if key not in INCIDENTAL and value is not None
    }


def differing(configs: Sequence[Config]) -> list[str]:
    """The keys that have more than one value. Only runs of one agent are compared on its own."""
    essences = list(map(essence, configs))
    found: dict[tuple[str, str], set[str]] = {}
    for key in dict.fromkeys(key for each in essences for key in each):
        for each in essences:
            scope = each.get("agent", "") if key.startswith("agent.") else ""
            found.setdefault((key, scope), set()).add(each.get(key, ""))
    return list(dict.fromkeys(key for (key, _), values in found.items() if len(values) > 1))


def labels(configs: Sequence[Config]) -> list[str]:
    """For each, its agent and the fewest settings that tell it from that agent's others."""
    essences = [essence(each) | {"env": ""} for each in configs]
    names = []
    for own in essences:
        rivals = [
            each for each in essences if each != own and each.get("agent") == own.get("agent")
        ]
        words = [own.get("agent", "?")]
        for key in sorted({key for each in (own, *rivals) for key in each}, key=_telling_first):
            alike = [each for each in rivals if each.get(key) == own.get(key)]
            if len(alike) < len(rivals) and key in own:
                words.append(f"{key.removeprefix('agent.')}={own[key]}")
            rivals = alike
        names.append(" ".join(words))
    return names


def _telling_first(key: str) -> tuple[bool, bool, str]:
    """A whole choice, such as a preset, stands for many settings. A budget says least."""
    return key in ("steps", "minutes", "until_score"), "." in key, key


@functools.cache
def references(env: str) -> Mapping[str, float]:
    """A game's published scores, if its plugin is here and knows any."""
    with contextlib.suppress(arena.UsageError):
        return arena.Task.of(env, reward=()).located.game.references
    return {}

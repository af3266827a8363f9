"""From what a user asks for to the runs that it means, all checked before any starts."""

import hashlib
import itertools
import json
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

import arena
from arena.errors import UsageError, choose
from arena.settings import build, setting
from arena_results.comparing import essence

MAX_RUNS = 10_000
INTEGRATION = "env.integration"

Values = Mapping[str, Any]


@attrs.frozen(kw_only=True)
class Request:
    """The options that `arena run` doesn't have, and its seed."""

    seed: int = setting(0, "The first seed.", low=0)
    seeds: int = setting(3, "Runs of each combination.", low=1, high=MAX_RUNS)
    episodes: int | None = setting(None, "Games in each evaluation.", low=1, high=1_000_000)
    cores: int | None = setting(None, "Cores for each run.", low=1)


@attrs.frozen
class Variant:
    """A run, but for its seed."""

    config: Values
    """What the user chose, as arena spells it. Defaults are left to the machine that runs it."""
    trusted: Values
    """The settings that only a flag may give."""
    resolved: Values

    @classmethod
    def of(cls, config: Values, trusted: Values) -> Variant:
        device = choose("device", str(config.get("device", "auto")), ["auto", "cpu", "cuda"])
        # Here there may be no GPU, though there is one where it will run.
        resolved = arena.resolve({**config, "device": "cpu"}, trusted) | {"device": device}
        spelt = {key: resolved[key] for key in ("agent", "env", *config) if key in resolved}
        return cls(spelt, trusted, resolved)

    def with_settings(self, settings: Values) -> Variant:
        return Variant.of({**self.config, **settings}, self.trusted)

    @property
    def name(self) -> str:
        """For a folder. Any other choice gives another, so finished runs are never mistaken."""
        words = re.sub(r"[^\w.]+", "-", f"{self.config['agent']}-{self.config['env']}")
        return f"{words}-{digest([essence(self.config), self.trusted])}"


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:8]


def read[R: Request](kind: type[R], options: Values) -> tuple[R, list[Variant]]:
    """`options` are a command's, with those of its `config` file beneath them."""
    flags = dict(options)
    file = arena.read_config(flags.pop("config")) if "config" in flags else {}
    settings = {key.strip().casefold(): value for key, value in flags.pop("settings", {}).items()}
    if stray := next((key for key in settings if "." not in key), None):
        raise UsageError(f"The setting {stray!r} needs its section, as in agent.{stray}.")
    trusted = {}
    if INTEGRATION in settings:
        trusted[INTEGRATION] = os.fspath(_listed(settings.pop(INTEGRATION))[-1])
        file.pop(INTEGRATION, None)
    asked = {**file, **flags, **settings}
    request = build(
        kind, "", {key: asked.pop(key) for key in attrs.fields_dict(kind) if key in asked}
    )
    if "from_run" in asked:
        asked["from_run"] = [os.fspath(each) for each in _listed(asked["from_run"])]

    variants: dict[str, Variant] = {}
    unused = dict.fromkeys(asked)
    for config in _combinations(asked, MAX_RUNS // request.seeds):
        variant = Variant.of(config, trusted)
        variants.setdefault(repr(essence(variant.resolved)), variant)
        unused = {key: None for key in unused if key not in config}
    for key in unused:  # No agent has it. The core says so best.
        Variant.of({**config, key: _listed(asked[key])[0]}, trusted)
    return request, list(variants.values())


def alternatives(key: str, value: Any, config: Values) -> list[Any]:
    """The values that a user means by one flag's text, by a repeated flag, or by a file's list."""
    values = _listed(value)
    if not values and not _takes_list(key, config):
        raise UsageError(f"{key} has an empty list of values.")
    if _takes_list(key, config):
        several = all(isinstance(each, list | tuple) for each in values) or isinstance(
            value, Repeated
        )
        return values if values and several else [value]
    if key == "from_run":
        return values
    return [
        part for each in values for part in (each.split(",") if isinstance(each, str) else [each])
    ]


class Repeated(list[str]):
    """The texts of a flag that can be repeated, which are never parts of one list."""


def _combinations(asked: Values, limit: int) -> Iterator[dict[str, Any]]:
    """An agent's own settings and presets go only to the agents that have them."""
    count = 0
    for top in _product(
        {key: alternatives(key, each, {}) for key, each in asked.items() if "." not in key}, limit
    ):
        agent = arena.component("agents", str(top["agent"])) if "agent" in top else None
        if agent and str(top.get("preset", "")).casefold() not in map(str.casefold, agent.presets):
            top.pop("preset", None)
        own = [f"agent.{name}" for name in attrs.fields_dict(agent.Settings)] if agent else asked
        keys = [key for key in asked if "." in key and (key in own or not key.startswith("agent."))]
        for rest in _product(
            {key: alternatives(key, asked[key], top) for key in keys}, limit - count
        ):
            count += 1
            yield top | rest


def _product(choices: Mapping[str, Sequence[Any]], limit: int) -> list[dict[str, Any]]:
    if math.prod(map(len, choices.values())) > limit:
        raise UsageError(f"That makes over {MAX_RUNS:,} runs, which is the limit.")
    return [dict(zip(choices, each, strict=True)) for each in itertools.product(*choices.values())]


def _takes_list(key: str, config: Values) -> bool:
    section, dot, name = key.partition(".")
    if not dot:
        return key in ("reward", "log")
    if section == "agent" and "agent" not in config and "from_run" in config:
        config = arena.read_config(Path(config["from_run"], "config.toml"))
    kind = {"agent": "agents", "env": "envs", "actions": "reducers"}.get(section, "shapers")
    owner = section if kind == "shapers" else str(config.get(section, "")).partition(":")[0]
    try:
        field = attrs.fields_dict(arena.component(kind, owner).Settings)[name]
    except KeyError, UsageError:  # Resolving the run will say what is wrong.
        return False
    return isinstance(field.default, tuple)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]

"""A task: plain data from which any process can open the same games."""

import collections
import contextlib
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from gymnasium.spaces import Box, Discrete

from arena import machine
from arena.contracts import Emulators, Setup, Shaper, Spaces, View
from arena.errors import UsageError, choose
from arena.games.ids import Located, locate
from arena.registry import registry
from arena.settings import build, by_section, plain

Sections = Mapping[str, Mapping[str, Any]]


@attrs.frozen
class Task:
    env: str
    reducer: str | None
    shapers: tuple[str, ...]
    sections: Sections
    """Every setting of the game (`env`), the reducer (`actions`) and each shaper."""

    @classmethod
    def of(
        cls,
        env: str,
        *,
        reward: Sequence[str] | None = None,
        actions: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> Task:
        """The task that these arguments would give `arena run`."""
        layer = by_section(settings or {})
        task = cls.resolve(env, actions, [reward] if isinstance(reward, str) else reward, layer)
        task.refuse_strays(layer)
        return task

    @classmethod
    def resolve(
        cls, env: str, reducer: str | None, shapers: Sequence[str] | None, *layers: Sections
    ) -> Task:
        """Check a user's choices and fill in the rest. None takes the game's own default."""
        folder = integration_in(*layers)
        located = locate(env, folder)
        game = located.game
        if reducer := game.reducer if reducer is None else reducer:
            reducer = registry().find("reducers", reducer).component.name
        chain = game.shapers if shapers is None else shapers
        if [name.casefold() for name in chain] == ["none"]:
            chain = ()
        elif "none" in map(str.casefold, chain):
            raise UsageError("--reward none turns shaping off, so it can't join other shapers.")
        names = tuple(registry().find("shapers", name).component.name for name in chain)

        task = cls(located.id, reducer or None, names, {"env": {"integration": folder}})
        sections = {}
        for section, kind in task.settings_classes().items():
            values = [layer.get(section, {}) for layer in ({"env": game.defaults}, *layers)]
            sections[section] = plain(build(kind, section, *values))
        task = attrs.evolve(task, sections=sections)
        task._check_parts()
        return task

    @functools.cached_property
    def located(self) -> Located:
        return locate(self.env, integration_in(self.sections))

    def moved_to(self, env: str) -> Task:
        """The same actions and settings on another game, unshaped, for scoring."""
        return Task.resolve(env, self.reducer, (), self.sections_for(env))

    def with_env(self, **changes: Any) -> Task:
        """With other values, which are not checked, for some `env.` settings."""
        return attrs.evolve(
            self, sections={**self.sections, "env": {**self.sections["env"], **changes}}
        )

    @property
    def files(self) -> dict[str, Path]:
        """What a `Job` that plays it must send, with its `stored_files`."""
        folder = integration_in(self.sections)
        return {"integration": Path(folder).expanduser().absolute()} if folder else {}

    @property
    def stored_files(self) -> Mapping[str, Path]:
        return self.located.backend.stored_files(self.located.game.name)

    def with_files(self, files: Mapping[str, Path]) -> Task:
        """Where its `files` have been sent."""
        return self.with_env(**{name: str(path) for name, path in files.items()})

    def sections_for(self, env: str) -> Sections:
        """The settings that carry over to another game. Each game keeps its own defaults."""
        usual = plain(build(self.located.backend.Settings, "env", self.located.game.defaults))
        known = attrs.fields_dict(locate(env, integration_in(self.sections)).backend.Settings)
        chosen = {
            name: value
            for name, value in self.sections["env"].items()
            if name in known and value != usual[name]
        }
        return {**self.sections, "env": chosen}

    def settings_classes(self) -> dict[str, type[Any]]:
        classes: dict[str, type[Any]] = {"env": self.located.backend.Settings}
        if self.reducer:
            classes["actions"] = registry().load("reducers", self.reducer).Settings
        for name in self.shapers:
            classes[name.casefold()] = registry().load("shapers", name).Settings
        return classes

    def settings(self, section: str) -> Any:
        return build(self.settings_classes()[section], section, self.sections[section])

    def refuse_strays(self, layer: Sections, *also_valid: str) -> None:
        """Refuse settings for a part that the task doesn't have, which would be ignored."""
        for section, values in layer.items():
            advice = "The settings of a shaper need its --reward, and a reducer's its --actions."
            key = f"{section}.{next(iter(values), '')}"
            choose(f"section (in {key})", section, (*self.sections, *also_valid), advice)

    @property
    def count(self) -> int:
        return int(self.sections["env"]["count"])

    @property
    def max_steps(self) -> int | None:
        env, frames = self.sections["env"], self.located.game.max_frames
        return env["max_steps"] or (frames // env["skip"] if frames else None)

    @property
    def steps_per_second(self) -> float:
        """At the speed that a person would play it."""
        return float(self.located.game.frame_rate / self.sections["env"]["skip"])

    @property
    def action_names(self) -> tuple[str, ...]:
        """Empty for a game with no pad."""
        return tuple("+".join(combo) or "NOOP" for combo in self.setup().combos)

    def setup(self) -> Setup:
        game = self.located.game
        combos = game.combos
        if self.reducer:
            if not game.buttons:
                raise UsageError(f"The reducer {self.reducer} needs a pad; {self.env} has none.")
            reducer = registry().load("reducers", self.reducer)(self.settings("actions"))
            advice = f"The reducer {self.reducer} presses it."
            buttons = {name: name for name in game.buttons} | dict(game.roles)

            def button(name: str) -> str:
                return buttons[choose(f"button of {self.env}", name, buttons, advice)]

            combos = tuple(tuple(map(button, combo)) for combo in reducer.combos(game))
            repeats = collections.Counter(map(frozenset, combos))
            if twice := next((combo for combo in combos if repeats[frozenset(combo)] > 1), None):
                raise UsageError(f"The reducer {self.reducer} gives {'+'.join(twice)} twice.")
            if not combos:
                raise UsageError(f"The reducer {self.reducer} leaves {self.env} no actions.")
        return Setup(game, self.settings("env"), combos, self.located.levels)

    def emulators(self, view: View, count: int, threads: int) -> Emulators:
        self.require_playable()
        self.require_memory(count)
        return self.located.backend.open(self.setup(), view, count, min(threads, count))

    def require_playable(self) -> None:
        if obstacle := self.located.obstacle:
            raise UsageError(f"{self.env} can't be played: {obstacle}")

    def require_memory(self, count: int, observation_bytes: int = 0) -> None:
        # A step holds the old observations, the final ones and the restarted ones.
        size = count * (self.located.game.memory + 3 * observation_bytes)
        machine.require_memory(size, f"Playing {count:,} games in parallel", "env.count")

    def make_shapers(self, count: int) -> dict[str, Shaper]:
        """The chain, in order, under labels that tell two of one name apart."""
        return {
            f"{name} (number {place})": registry().load("shapers", name)(
                self.settings(name.casefold()), count
            )
            for place, name in enumerate(self.shapers, 1)
        }

    def spaces(self, view: View) -> Spaces:
        with contextlib.closing(self.emulators(view, 1, 1)) as probe:
            frame, action = probe.frame_space, probe.action_space
        names = self.action_names
        if not names and isinstance(action, Discrete):
            names = tuple(str(action.start + index) for index in range(action.n))
        low, high = (np.stack([bound] * view.stack) for bound in (frame.low, frame.high))
        return Spaces(Box(low, high, dtype=low.dtype.type), action, names)

    def _check_parts(self) -> None:
        game = self.setup().game
        for name, shaper in zip(self.shapers, self.make_shapers(1).values(), strict=True):
            if missing := [each for each in shaper.variables if each not in game.variables]:
                raise UsageError(
                    f"The shaper {name} needs the variable {', '.join(missing)}, which {self.env} "
                    f"doesn't have. It has: {', '.join(game.variables) or 'none'}."
                )
            if shaper.needs_winner and not game.has_winner:
                raise UsageError(f"The shaper {name} needs a winner, and {self.env} has none.")


def integration_in(*layers: Sections) -> str:
    """The last `env.integration` given. It decides which game there is, so it is read first."""
    given = [
        layer["env"]["integration"] for layer in layers if "integration" in layer.get("env", {})
    ]
    return str(given[-1]).strip() if given else ""

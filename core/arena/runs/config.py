"""A run's whole configuration, and how it is resolved from layers."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from arena import machine, settings
from arena.contracts import Agent
from arena.errors import UsageError, choose
from arena.games.ids import locate
from arena.games.task import Sections, Task, integration_in
from arena.registry import registry
from arena.runs.budget import Budget
from arena.runs.layers import Layer


@attrs.frozen
class Options:
    """A config's top-level keys, the budget aside."""

    agent: str | None = None
    env: str | None = None
    preset: str | None = None
    from_run: str | None = None
    actions: str | None = None
    reward: tuple[str, ...] | None = None
    log: tuple[str, ...] = ()
    seed: int = settings.setting(0, "Seed of all that is random.", low=0)
    device: str = "auto"
    checkpoint_seconds: float = settings.setting(60.0, "Least time between checkpoints.", low=0)


@attrs.frozen
class Config:
    agent: str
    agent_settings: Any
    task: Task
    budget: Budget
    preset: str | None
    from_run: str | None
    log: tuple[str, ...]
    seed: int
    device: str
    checkpoint_seconds: float

    @property
    def agent_class(self) -> type[Agent]:
        return _agent_class(self.agent)

    @classmethod
    def resolve(cls, file: Layer, flags: Layer, earlier: Config | None = None) -> Config:
        """Defaults, then an `earlier` run's settings, then the preset, the file and the flags."""
        options, budget = _top_level(file, flags)
        inherited: list[Sections] = []
        if earlier:
            options, inherited = earlier._bequeath(options)
        if not options.agent or not options.env:
            raise UsageError("Name an agent and a game, with --agent and --env or in --config.")
        name = registry().find("agents", options.agent).component.name
        if (wanted := integration_in(file.sections)) and "integration" not in flags.sections.get(
            "env", {}
        ):
            raise UsageError(
                "An integration's folder can hold code, so it is never taken from a file. "
                f"If you trust this one, add --set env.integration={shlex.quote(wanted)}"
            )
        # A slip of the finger is reported before a slow import.
        game = locate(options.env, integration_in(flags.sections)).game
        agent = _agent_class(name)
        device = agent.pick_device(options.device.casefold())
        preset = options.preset and choose(f"preset of {name}", options.preset, agent.presets)
        layers = [
            settings.by_section(agent.defaults(device, machine.cores(), game.pictures)),
            *inherited,
            settings.by_section(agent.presets[preset] if preset else {}),
            file.sections,
            flags.sections,
        ]
        task = Task.resolve(options.env, options.actions, options.reward, *layers)
        task.refuse_strays(flags.sections, "agent")
        # A flag may replace the file's shapers or reducer, whose settings then have no use.
        replaced = settings.build(Options, "", _only(Options, file.top))
        task.refuse_strays(
            file.sections,
            "agent",
            *(shaper.casefold() for shaper in replaced.reward or ()),
            *(["actions"] if replaced.actions else []),
        )
        values = [layer.get("agent", {}) for layer in layers]
        return cls(
            agent=name,
            agent_settings=settings.build(agent.Settings, "agent", *values),
            task=task,
            budget=budget.or_steps(agent.default_steps),
            preset=preset,
            from_run=options.from_run,
            log=_loggers(options.log),
            seed=options.seed,
            device=device,
            checkpoint_seconds=options.checkpoint_seconds,
        )

    def _bequeath(self, new: Options) -> tuple[Options, list[Sections]]:
        """Fill in a new run's options from this one, and give the settings that it starts with."""
        name = registry().find("agents", new.agent or self.agent).component.name
        if name != self.agent:
            raise UsageError(f"{new.from_run} holds a run of {self.agent}, which {name} can't use.")
        task, env = self.task, new.env or self.task.env
        sections = {**task.sections_for(env), "agent": settings.plain(self.agent_settings)}
        if new.actions and new.actions.casefold() != (task.reducer or "").casefold():
            sections.pop("actions", None)
        chosen_shapers = None if task.shapers == task.located.game.shapers else task.shapers
        options = attrs.evolve(
            new,
            agent=self.agent,
            env=env,
            actions=new.actions or task.reducer,
            reward=chosen_shapers if new.reward is None else new.reward,
        )
        return options, [sections, settings.by_section(self.agent_class.when_inheriting)]

    def changed(self, sections: Sections, command: settings.Command) -> Config:
        """With the settings that a user passed to `command`."""
        self.task.refuse_strays(sections, "agent")
        saved = {name: self.task.settings(name) for name in self.task.sections}
        new = {
            name: settings.change(old, name, sections.get(name, {}), command)
            for name, old in {"agent": self.agent_settings, **saved}.items()
        }
        task = attrs.evolve(self.task, sections={name: settings.plain(new[name]) for name in saved})
        return attrs.evolve(self, agent_settings=new["agent"], task=task)

    def flat(self) -> dict[str, Any]:
        top = {
            "agent": self.agent,
            "env": self.task.env,
            "actions": self.task.reducer,
            "preset": self.preset,
            "from_run": self.from_run,
            "reward": self.task.shapers,
            "log": self.log or None,
            "seed": self.seed,
            "device": self.device,
            **settings.plain(self.budget),
            "checkpoint_seconds": self.checkpoint_seconds,
        }
        return Layer(
            top, {"agent": settings.plain(self.agent_settings), **self.task.sections}
        ).flat()


def earlier_run(file: Layer, flags: Layer) -> str | None:
    """The folder of the run that a new one starts from."""
    return _top_level(file, flags)[0].from_run


def _agent_class(name: str) -> type[Agent]:
    agent: type[Agent] = registry().load("agents", name)
    return agent


def _loggers(names: Sequence[str]) -> tuple[str, ...]:
    wanted = (name for name in names if name.casefold() != "none")
    return tuple(dict.fromkeys(registry().find("loggers", name).component.name for name in wanted))


def _top_level(file: Layer, flags: Layer) -> tuple[Options, Budget]:
    top = {**file.top, **flags.top}
    for key in top:
        choose("key in the config", key, {*attrs.fields_dict(Options), *attrs.fields_dict(Budget)})
    return (
        settings.build(Options, "", _only(Options, top)),
        settings.build(Budget, "", _only(Budget, top)),
    )


def _only(cls: type[Any], values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in attrs.fields_dict(cls)}

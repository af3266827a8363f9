"""Starts and resumes runs."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import attrs

from arena.runs.config import Config, earlier_run
from arena.runs.context import RunContext
from arena.runs.folder import RunFolder
from arena.runs.inheritance import Bequest
from arena.runs.layers import Layer
from arena.runs.loop import Loop, Watcher
from arena.runs.progress import Result, Tally

ConfigSource = str | PathLike[str] | Mapping[str, Any]


def run(
    agent: str | None = None,
    env: str | None = None,
    *,
    reward: str | Sequence[str] | None = None,
    actions: str | None = None,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    config: ConfigSource | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    until_score: float | None = None,
    seed: int | None = None,
    device: str | None = None,
    checkpoint_seconds: float | None = None,
    out: str | PathLike[str] | None = None,
    from_run: str | PathLike[str] | None = None,
    log: str | Sequence[str] | None = None,
    on: str | None = None,
    watcher: Watcher | None = None,
    started: float | None = None,
) -> Result:
    """Train an agent on a game. The arguments are those of `arena run`.

    `config` is a file, or what `read_config` gives. `watcher` gets the progress twice a second.
    Minutes count from `started`, a reading of `time.monotonic`, or else from this call. Ctrl-C
    saves the run and raises `Interrupted`.
    """
    started = time.monotonic() if started is None else started
    flags = Layer.of_flags(
        settings,
        agent=agent,
        env=env,
        reward=reward,
        actions=actions,
        preset=preset,
        steps=steps,
        minutes=minutes,
        until_score=until_score,
        log=log,
        seed=seed,
        device=device,
        checkpoint_seconds=checkpoint_seconds,
        from_run=None if from_run is None else os.fspath(from_run),
    )
    if out is not None:
        RunFolder(Path(out)).require_vacant()
    resolved, earlier = _resolve(config, flags)
    folder = RunFolder(RunFolder.unused_path(resolved) if out is None else Path(out))

    tally = Tally(steps=0, episodes=0, seconds=0, recent=[])
    with contextlib.closing(RunContext(resolved, folder.checkpoints.store, tally, on)) as context:
        # The agent may still refuse the request, so the folder is made after it.
        learner = resolved.agent_class(resolved.agent_settings, context)
        if bequest := earlier and Bequest(earlier):
            bequest.hand_to(learner)
        with folder.locked():
            folder.require_vacant()
            if bequest:
                bequest.copy_kept(folder.checkpoints.store)
            loop = Loop(folder, resolved, learner, context, {}, started)
            loop.checkpoint()
            folder.save_versions()
            folder.save_config(resolved)  # Last, so that a folder with a config can be resumed.
            return loop.run(watcher)


def resume(
    run: str | PathLike[str],
    *,
    steps: int | None = None,
    minutes: float | None = None,
    until_score: float | None = None,
    device: str | None = None,
    settings: Mapping[str, Any] | None = None,
    log: Sequence[str] | None = None,
    on: str | None = None,
    watcher: Watcher | None = None,
    started: float | None = None,
) -> Result:
    """Go on from a run's last checkpoint. `steps` and `minutes` are new totals."""
    started = time.monotonic() if started is None else started
    flags = Layer.of_flags(settings, steps=steps, minutes=minutes, until_score=until_score)
    folder = RunFolder(Path(run))
    folder.require_run()
    with folder.locked():
        manifest, snapshot = folder.checkpoints.load()
        tally = manifest.tally
        config = folder.config(device, flags.sections, log).changed(flags.sections, "resume")
        budget = config.budget.extended(flags.top, tally)
        budget = budget.or_steps(tally.steps + config.agent_class.default_steps)
        config = attrs.evolve(config, budget=budget)

        with contextlib.closing(RunContext(config, folder.checkpoints.store, tally, on)) as context:
            manifest.require_spaces(context.spaces, config.task.env)
            learner = config.agent_class(config.agent_settings, context)
            with folder.fitting():
                learner.load(snapshot)
            loop = Loop(folder, config, learner, context, manifest.rows, started)
            folder.save_config(config)
            return loop.run(watcher)


def resolve(config: ConfigSource, settings: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Every setting that `run` would use, as a flat dictionary. Nothing is started or written."""
    resolved, _ = _resolve(config, Layer.of_flags(settings))
    resolved.task.require_playable()
    return resolved.flat()


def _resolve(config: ConfigSource | None, flags: Layer) -> tuple[Config, RunFolder | None]:
    """Also gives the run that it starts from."""
    if config is None or isinstance(config, Mapping):
        file = Layer.of_flat(config or {})
    else:
        file = Layer.read(Path(config))
    source = earlier_run(file, flags)
    earlier = None if source is None else RunFolder(Path(source))
    its_config = earlier.config("cpu", flags.sections, log=()) if earlier else None
    return Config.resolve(file, flags, its_config), earlier

"""A generation of World Models' default population on Dash, on one core and on two.

    python tests/benchmarks/population.py SCRATCH_FOLDER

The models are barely trained, which changes how long games last but not what a step costs. The
first generation, which starts the workers, and the contest after it are not timed.
"""

import os
import sys
import time
from pathlib import Path
from unittest import mock

import arena
from arena.executors.runner import Runner
from arena_world_models.stages.controller import Evolve

folder, cpus = Path(sys.argv[1]), sorted(os.sched_getaffinity(0))
QUICK = {
    "agent.rounds": 1,
    "agent.collect_steps": 1600,
    "agent.vision_updates": 40,
    "agent.memory_updates": 10,
    "agent.population": 32,
}
DREAM = {"agent.generations": 1}
generation, run_job = Evolve._generation, Runner.run


def timed_generation(stage):
    began, steps, sent[:] = time.monotonic(), stage.context.steps, []
    yield from generation(stage)
    if stage.done > 1:
        figures = (
            time.monotonic() - began,
            stage.context.steps - steps,
            sum(sent) / 1e6,
            len(sent) // 2,
        )
        print(
            "  {:.2f} s, {:,} steps, {:.2f} MB in {} jobs,".format(*figures),
            f"fitness {stage.shop.figures['fitness']!r}",
            flush=True,
        )


def weighed_job(runner, call, files):
    result = run_job(runner, call, files)
    sent.extend([len(call), len(result)])
    return result


sent = []
with (
    mock.patch.multiple(Evolve, _generation=timed_generation, _score=lambda _: iter(())),
    mock.patch.object(Runner, "run", weighed_job),
):
    arena.run(
        "world-models",
        "genesis:Dash/train",
        settings=QUICK | DREAM,
        device="cpu",
        out=folder / "models",
    )
    for place, generations in (("game", 2), ("dream", 4)):
        for cores in (1, 2):
            print(f"In the {place}, on {cores}:", flush=True)
            os.sched_setaffinity(0, cpus[:cores])
            settings = {"agent.evolve_in": place, "agent.generations": generations}
            arena.run(
                from_run=folder / "models",
                settings=settings,
                device="cpu",
                out=folder / f"{place}-{cores}",
            )

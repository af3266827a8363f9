"""Takes a game from power-on to its start, and tests a fighting game's RAM map there."""

import collections
import contextlib
import gzip
from collections.abc import Mapping
from pathlib import Path

import stable_retro

from arena.errors import UsageError
from arena_retro import files
from arena_retro.emulation.machine import Machine
from arena_retro.rules import contest, fights
from arena_retro.rules.contest import ContestPlan
from arena_retro.rules.fights import FightPlan, Referee
from arena_retro.rules.plans import BootStep

MAX_MATCH_FRAMES = 36_000
MAX_STILL_TIMER_FRAMES = 900
MAX_CHOICES = 64


class Surprise(Exception):
    """The game didn't do what its integration says that it does."""


def booted_state(
    machine: Machine, folder: Path, plan: FightPlan | ContestPlan, choices: Mapping[str, int]
) -> bytes:
    """The state at a game's start. One that has passed its test is kept in `folder`."""
    label = "-".join(map(str, (*choices.values(), stable_retro.__version__.strip())))
    kept = folder / f"start-{label}.state"
    with contextlib.suppress(UsageError):  # A missing or damaged one is made again.
        return files.read(kept, gzipped=True)

    fighting = isinstance(plan, FightPlan)
    try:
        machine.load(machine.power_on)
        for step in plan.boot:
            if step.choose:
                _steer(machine, step, choices[step.choose])
            else:
                _tap(machine, step)
            machine.run(step.then_wait)
        state = machine.save()
        if isinstance(plan, FightPlan):
            _test_ram_map(machine, plan)
    except Surprise as surprise:
        needs = fights.NEEDS if fighting else contest.NEEDS
        shown = dict.fromkeys((*needs, *(step.choose for step in plan.boot if step.choose)))
        saw = ", ".join(f"{name} {machine.read(name)}" for name in shown)
        raise UsageError(
            f"{surprise} (it read {saw}). So this ROM and its integration don't fit, and an agent "
            "would learn from wrong numbers. The RAM map (data.json), buttons and boot route "
            f"({'fight' if fighting else 'contest'}.toml) are data: put your own in a folder, and "
            "add --set env.integration=DIR."
        ) from None
    files.write(kept, gzip.compress(state))
    return state


def _tap(machine: Machine, step: BootStep) -> None:
    for frame in range(step.give_up):
        if all(low <= machine.read(name) <= high for name, (low, high) in step.until.items()):
            return
        machine.run(1, step.press if frame % step.every < step.hold else ())
    raise Surprise(f"it didn't reach {step.goal} in {step.give_up:,} frames")


def _steer(machine: Machine, step: BootStep, wanted: int) -> None:
    """Search a menu breadth first through save states, so that its layout needn't be known."""
    seen = {machine.read(step.choose)}
    frontier = collections.deque([machine.save()])
    while frontier and wanted not in seen and len(seen) < MAX_CHOICES:
        state = frontier.popleft()
        for button in step.press:
            machine.load(state)
            machine.run(step.hold, [button])
            machine.run(step.every - step.hold)
            if (found := machine.read(step.choose)) == wanted:
                return
            if found not in seen:
                seen.add(found)
                frontier.append(machine.save())
    if wanted not in seen:
        raise Surprise(f"it couldn't reach {step.goal}: {step.choose} took only {sorted(seen)}")


def _test_ram_map(machine: Machine, plan: FightPlan) -> None:
    """Stand still through a whole match."""
    if not machine.read("health") == machine.read("enemy_health") == plan.full_health:
        raise Surprise(f"the fighters didn't start with {plan.full_health} health")
    referee = Referee(plan, machine.read)
    first_timer, timer_fell = machine.read("timer"), False
    for frame in range(MAX_MATCH_FRAMES):
        machine.run(1)
        if referee.watch():
            raise Surprise("an idle player's score changed")
        if referee.variables["enemy_health"] != plan.full_health:
            raise Surprise("an idle player hurt the opponent")
        timer_fell |= machine.read("timer") == first_timer - 1
        if not timer_fell and (referee.over or frame > MAX_STILL_TIMER_FRAMES):
            raise Surprise(f"the timer didn't count down from {first_timer}")
        if referee.over:
            break
    if referee.outcome != -1:
        raise Surprise("an idle player didn't get hurt and lose")

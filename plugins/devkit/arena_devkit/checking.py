"""Judges a task by how simple policies fare on it. This is the Python API of `arena check`."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

import arena
from arena.contracts import Game
from arena.settings import build, setting
from arena_devkit.trials import VIEW, Trial, plan, play

_DIRECTIONS = {"UP", "DOWN", "LEFT", "RIGHT"}


@attrs.frozen
class _Request:
    seconds: float = setting(45.0, "The most time to take.", low=0)
    seed: int = setting(0, "Seed of the games and of random play.", low=0)


def check(
    env: str,
    *,
    reward: Sequence[str] | None = None,
    actions: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seconds: float = 45,
    seed: int = 0,
) -> dict[str, Any]:
    """Play idle, random and each action held down, and report what would mislead an agent."""
    request = build(_Request, "", {"seconds": seconds, "seed": seed})
    deadline = time.monotonic() + request.seconds
    task = arena.Task.of(env, reward=reward, actions=actions, settings=settings)
    spaces = task.spaces(VIEW)
    trials = plan(spaces, request.seed)
    speed = play(task, spaces, trials, request.seed, deadline)
    findings = list(_findings(trials, task.located.game))
    return {
        "env": task.env,
        "shapers": list(task.shapers),
        "ok": not findings,
        "findings": findings,
        "steps_per_second": speed,
        "policies": {
            trial.name: {
                "score": trial.mean("score"),
                "shaped_return": trial.mean("shaped_return"),
                "reward_per_step": trial.reward_rate,
                "length": trial.mean("length"),
                "games": len(trial.finished),
                "truncated": sum(game.truncated for game in trial.finished),
                "wins": sum(game.outcome == 1 for game in trial.finished),
            }
            for trial in trials
        },
    }


def _findings(trials: list[Trial], game: Game) -> Iterator[str]:
    if not any(trial.rewarded_steps for trial in trials):
        yield "The reward never fired, so an agent would have nothing to learn from."
    if not any(trial.finished for trial in trials):
        yield "No game ended. If none ever does there is no score; env.max_steps sets a limit."
    if not any(trial.picture_changed for trial in trials):
        yield "What the agent sees never changed."

    harmless = _DIRECTIONS | {game.roles["BLOCK"]} if "BLOCK" in game.roles else set()
    passive: list[Trial] = []
    active: list[Trial] = []
    for trial in trials:
        defends = set(trial.name.removeprefix("hold ").split("+")) <= harmless
        (passive if trial.name == "idle" or defends else active).append(trial)
    if passive and active:
        still, busy = (max(group, key=lambda t: t.reward_rate) for group in (passive, active))
        if still.reward_rate > busy.reward_rate:
            yield (
                f"{'Doing nothing' if still.name == 'idle' else f'Only defending ({still.name})'} "
                f"earns more than {'attacking' if harmless else 'acting'}: {still.reward_rate:.3g} "
                f"a step, against {busy.reward_rate:.3g} at best ({busy.name}). "
                "An agent may learn to stall."
            )

"""Checks of an agent, on short real runs."""

import contextlib
import json
import numbers
import random
import tempfile
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import arena
from arena.contracts import Agent, Array, Metrics, Snapshot, Spaces
from arena_devkit.conformance.basics import (
    Nonconforming,
    described,
    registered,
    require,
    require_actions,
)

SEED_ADVICE = "Seed all chance from `{}`, as in `np.random.default_rng({})`."


def check_agent(
    name: str,
    env: str = "practice:Chase",
    *,
    steps: int = 400,
    repeatable: bool = True,
    **options: Any,
) -> None:
    """Train, resume and play an agent. `options`, such as `settings`, go to `arena.run`.

    Pass `repeatable=False` for one that can't repeat a run from its seed, as A3C can't.
    """
    kind = registered("agents", name, Agent)
    with tempfile.TemporaryDirectory() as scratch:

        def train(folder: str) -> _Spy:
            with _spying(kind) as spy:
                arena.run(
                    name,
                    env,
                    steps=steps,
                    seed=1,
                    device="cpu",
                    out=Path(scratch, folder),
                    **options,
                )
            return spy

        first = train("first")
        _check_policy(Path(scratch, "first"))
        with _spying(kind) as resumed:
            arena.resume(Path(scratch, "first"), steps=2 * steps)
        _check_restored(first, resumed)
        require(
            not repeatable or _differences(first.last_saved, train("again").last_saved) == [],
            f"Two runs with one seed differ. {SEED_ADVICE.format(*['context.seed'] * 2)}",
        )


class _Spy:
    """What an agent held and saved, as its training began and at its last save."""

    began_with: dict[str, Any]
    first_saved: dict[str, Any]
    ended_with: dict[str, Any]
    last_saved: dict[str, Any]


@contextlib.contextmanager
def _spying(kind: type[Agent]) -> Iterator[_Spy]:
    spy, train, save, send = _Spy(), kind.train, kind.save, arena.GameBatch.send
    spaces: list[Spaces] = []

    def checked_train(agent: Agent) -> Generator[Metrics]:
        spaces.append(agent.context.spaces)
        spy.began_with, spy.first_saved = _plain(vars(agent)), _contents(save(agent))
        training = train(agent)
        require(
            isinstance(training, Generator),
            "`train` must be a generator: `yield` a dict of figures after each step.",
        )
        with contextlib.closing(training):
            steps = agent.context.steps
            for metrics in training:
                require(
                    isinstance(metrics, Mapping)
                    and all(isinstance(each, numbers.Real) for each in metrics.values()),
                    f"`train` must yield a dict of plain numbers; got {metrics!r:.200}.",
                )
                require(
                    agent.spreads or agent.context.steps - steps <= agent.context.count,
                    "`train` must yield after every step, so that the run can stop on time.",
                )
                steps = agent.context.steps
                yield metrics

    def checked_save(agent: Agent) -> Snapshot:
        snapshot = save(agent)
        spy.ended_with, spy.last_saved = _plain(vars(agent)), _contents(snapshot)
        return snapshot

    def checked_send(games: arena.GameBatch, actions: Array) -> None:
        if spaces:
            require_actions(actions, spaces[0].action, games.count, "What `train` sends")
        send(games, actions)

    with (
        mock.patch.multiple(kind, train=checked_train, save=checked_save),
        mock.patch.object(arena.GameBatch, "send", checked_send),
    ):
        yield spy


def _contents(snapshot: Snapshot) -> dict[str, Any]:
    require(
        isinstance(snapshot, Snapshot), f"`save` must return a Snapshot; got {described(snapshot)}."
    )
    contents = {}
    for part in ("weights", "arrays"):
        for name, array in getattr(snapshot, part).items():
            require(
                isinstance(array, np.ndarray) and array.dtype.kind in "biuf",
                f"The snapshot's {part}[{name!r}] must be a numpy array; got {described(array)}.",
            )
            contents[f"{part}[{name!r}]"] = _plain(array)
    for name, value in snapshot.values.items():
        try:
            text = json.dumps(value)
        except TypeError as fault:
            raise Nonconforming(
                f"The snapshot's values[{name!r}] must be plain data: {fault}."
            ) from None
        if not snapshot.chunks:  # Their names, which would be among the values, never repeat.
            contents[f"values[{name!r}]"] = json.loads(text)
    return contents


def _check_restored(first: _Spy, resumed: _Spy) -> None:
    changed = ", ".join(_differences(first.last_saved, resumed.first_saved)[:5])
    require(not changed, f"`load` must restore all that `save` gives, but it loses {changed}.")
    learnt = _differences(first.began_with, first.ended_with)
    reset = first.began_with.keys() - _differences(first.began_with, resumed.began_with)
    lost = ", ".join(f"self.{name}" for name in learnt if name in reset)
    require(
        not lost,
        f"{lost} changes in training, but starts afresh on resume. Put it in `save` and `load`, or "
        "if it belongs to the games in progress, make it a local variable of `train`.",
    )


def _check_policy(run: Path) -> None:
    def actions() -> Array:
        trained, count = arena.load(run, device="cpu", seed=1), 3
        with contextlib.closing(
            arena.GameBatch(trained.task, trained.view, np.arange(count))
        ) as games:
            observations, taken = games.reset(), []
            trained.policy.restart(np.ones(count, bool), games.levels)
            for _ in range(20):
                taken.append(trained.policy.act(observations))
                require_actions(
                    taken[-1], trained.spaces.action, count, "What a policy's `act` returns"
                )
                games.send(taken[-1])
                observations = games.recv().observations
        return np.stack(taken)

    require(
        np.array_equal(actions(), actions()),
        f"Two policies with one seed play differently. {SEED_ADVICE.format('seed', 'seed')}",
    )


def _differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    return [name for name in one if one[name] != other.get(name)]


def _plain(value: Any) -> Any:
    """A copy of state that `==` can compare, or None for an object that isn't plainly state."""
    if hasattr(value, "state_dict"):
        return _plain(value.state_dict())
    if hasattr(value, "detach"):
        return _plain(value.detach().cpu().numpy())
    match value:
        case np.ndarray():
            return value.shape, value.tobytes()
        case np.random.Generator():
            return value.bit_generator.state
        case random.Random():
            return value.getstate()
        case Mapping():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case numbers.Number() | str():
            return value
    return None

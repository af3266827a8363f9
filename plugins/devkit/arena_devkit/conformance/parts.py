"""Checks of shapers and reducers."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

import arena
from arena.contracts import Array, Reducer, Shaper, Transition
from arena.settings import build, by_section
from arena_devkit.conformance.basics import Nonconforming, described, registered, require

COUNT, STEPS = 3, 12


class _Declared(dict[str, Array]):
    def __missing__(self, name: str) -> Array:
        raise Nonconforming(f"The shaper reads the variable {name!r}. Add it to its `variables`.")

    def get(self, name: str, default: Any = None) -> Array:
        return self[name]

    def __contains__(self, name: object) -> bool:
        return self[str(name)] is not None


def check_shaper(name: str, settings: Mapping[str, Any] | None = None) -> None:
    """Try a shaper on made-up games. `settings` has keys as `--set` takes them."""
    kind = registered("shapers", name, Shaper)
    own = build(kind.Settings, name, by_section(settings or {}).get(name.casefold(), {}))
    shaper = kind(own, COUNT)
    names = shaper.variables
    require(
        not isinstance(names, str), f"`variables` must be a tuple of names, as in ({names!r},)."
    )

    game, other = (_games(names, seed) for seed in (1, 2))
    first = _rewards(shaper, game)
    require(
        np.array_equal(_rewards(kind(own, COUNT), game), first),
        "The same steps gave other rewards the second time. Keep no state outside the shaper, "
        "and draw on no unseeded chance.",
    )
    _rewards(shaper, other)
    require(
        np.allclose(_rewards(shaper, game), first),
        "What the shaper keeps from one game changes the next. Clear it in `restart`.",
    )
    require(
        np.allclose(_rewards(kind(own, COUNT), game, disturbed=True)[:, 1:], first[:, 1:]),
        "Restarting one game changed the rewards of the others. In `restart`, clear only the "
        "games in the mask, as in `self.best[games] = 0`.",
    )


def _games(names: Sequence[str], seed: int) -> list[Transition]:
    random, never = np.random.default_rng(seed), np.zeros(COUNT, bool)
    readings = [
        _Declared({name: random.integers(100, size=COUNT) for name in names})
        for _ in range(STEPS + 1)
    ]
    steps = [
        Transition(
            rewards=random.choice([0, 0, 1, -1, 500], COUNT).astype(np.float32),
            before=readings[time],
            after=readings[time + 1],
            terminated=never,
            truncated=never,
            outcomes=np.full(COUNT, np.nan),
        )
        for time in range(STEPS)
    ]
    steps[-1] = attrs.evolve(steps[-1], terminated=~never, outcomes=np.array([1.0, 0, -1]))
    return steps


def _rewards(shaper: Shaper, steps: list[Transition], disturbed: bool = False) -> Array:
    """If `disturbed`, the first game restarts half-way."""
    shaper.restart(np.ones(COUNT, bool), copy.deepcopy(steps[0].before))
    rewards = []
    for time, step in enumerate(steps):
        given = copy.deepcopy(step)
        if disturbed and time == STEPS // 2:
            shaper.restart(np.arange(COUNT) == 0, given.before)
        result = shaper.shape(given)
        require(
            np.shape(result) == (COUNT,) and np.asarray(result).dtype.kind in "biuf",
            f"`shape` must return {COUNT} numbers, one for each game; got {described(result)}.",
        )
        require(
            np.isfinite(result).all(),
            f"`shape` must return finite numbers; got {result}. `outcomes` is mostly NaN.",
        )
        require(
            all(np.array_equal(given.after[name], step.after[name]) for name in step.after),
            "`shape` must not change the variables, which the agent and later shapers also read.",
        )
        rewards.append(np.array(result, float))
    return np.stack(rewards)


def check_reducer(
    name: str, env: str = "practice:Chase", settings: Mapping[str, Any] | None = None
) -> None:
    """Try a reducer on a game's pad. The game needs no ROM for this."""
    kind = registered("reducers", name, Reducer)
    own = build(kind.Settings, "actions", by_section(settings or {}).get("actions", {}))
    game = arena.Task.of(env, reward=()).located.game
    combos = kind(own).combos(game)
    require(
        isinstance(combos, Sequence) and all(isinstance(each, list | tuple) for each in combos),
        "`combos` must return a list with a list of buttons for each action, as in "
        f"[[], ['LEFT'], ['LEFT', 'UP']]; got {combos!r:.200}.",
    )
    require(
        list(kind(own).combos(game)) == list(combos),
        "`combos` must give the same actions every time, or a saved agent's would change.",
    )
    try:
        arena.Task.of(env, reward=(), actions=name, settings=settings)
    except arena.UsageError as fault:
        raise Nonconforming(str(fault)) from None

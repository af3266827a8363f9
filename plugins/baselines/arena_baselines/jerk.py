"""JERK, "just enough retained knowledge": the Retro Contest's baseline, which sees nothing.

It runs right with random jumps and backs up when stuck. More and more often, it first replays the
actions that have done best in the level (Nichol et al. 2018, arXiv 1804.03720).
"""

import itertools
from collections.abc import Generator, Iterator, Sequence
from typing import Any, ClassVar

import attrs
import numpy as np

from arena.contracts import Agent, Array, Arrays, Context, Metrics, Policy, Snapshot, Spaces, View
from arena.errors import UsageError
from arena.settings import setting

ROUTES_KEPT = 10
"""For each level. One that was lucky falls behind the others when it is replayed."""
USUAL_JUMPS = ("B", "FIRE", "A")


@attrs.frozen(kw_only=True)
class Settings:
    jump: str = setting("", "The button that jumps. By default B, FIRE or A.")
    jump_chance: float = setting(0.1, "Chance, at each step, to begin a jump.", low=0, high=1)
    jump_steps: int = setting(4, "Steps that a jump is held for.", low=1)
    run_steps: int = setting(100, "Steps to the right, after which it looks for a gain.", low=1)
    back_steps: int = setting(70, "Steps to the left if there was none.", low=0)
    replay_chance: float = setting(0.25, "Share of the first games that replay.", low=0, high=1)
    replay_steps: int = setting(1_000_000, "Steps over which that share rises by 1.", low=1)


class Runner:
    """Runs one way, with random jumps."""

    def __init__(self, settings: Settings, spaces: Spaces, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._settings = settings
        actions = {frozenset(name.split("+")): at for at, name in enumerate(spaces.action_names)}

        def find(*combos: set[str]) -> int:
            for combo in map(frozenset, combos):
                if combo in actions:
                    return actions[combo]
            raise UsageError(
                "The agent jerk needs the actions RIGHT, LEFT and a jump, but this game has "
                f"{', '.join(spaces.action_names[:20]) or spaces.action}. Name the button that "
                "jumps with agent.jump, or choose other --actions."
            )

        jumps = [settings.jump.upper()] if settings.jump else USUAL_JUMPS
        self._moves = {
            way: (find({way}), find(*(combo for jump in jumps for combo in ({way, jump}, {jump}))))
            for way in ("RIGHT", "LEFT")
        }

    def towards(self, way: str) -> Iterator[int]:
        run, jump = self._moves[way]
        while True:
            if self.random.random() < self._settings.jump_chance:
                yield from itertools.repeat(jump, self._settings.jump_steps)
            else:
                yield run


@attrs.define(eq=False)
class Route:
    """The actions up to a game's best moment, and how they have done."""

    actions: Array
    total: float
    tries: int = 1

    @property
    def worth(self) -> float:
        return self.total / self.tries


class Attempt:
    """One game: the route if it has one, and then exploring."""

    def __init__(self, runner: Runner, settings: Settings, level: str, route: Route | None) -> None:
        self.level, self.route = level, route
        self.taken: list[int] = []
        self.total = self.best = 0.0
        self.best_step = 0
        self._plan = self._moves(runner, settings)

    def act(self) -> int:
        self.taken.append(next(self._plan))
        return self.taken[-1]

    def earn(self, reward: float) -> None:
        self.total += reward
        if self.total > self.best:
            self.best, self.best_step = self.total, len(self.taken)

    def _moves(self, runner: Runner, settings: Settings) -> Iterator[int]:
        if self.route:
            yield from self.route.actions.tolist()
        while True:
            before = self.total
            yield from itertools.islice(runner.towards("RIGHT"), settings.run_steps)
            if self.total <= before:
                yield from itertools.islice(runner.towards("LEFT"), settings.back_steps)


class Jerk(Agent):
    Settings = Settings
    default_steps = 1_000_000
    ranges: ClassVar = {
        "agent.jump_chance": "0.02..0.5",
        "agent.run_steps": "20..200",
        "agent.back_steps": "5..100",
    }

    def __init__(self, settings: Any, context: Context) -> None:
        super().__init__(settings, context)
        self.runner = Runner(settings, context.spaces, context.seed)
        self.routes: dict[str, list[Route]] = {}
        """For each level, the best first."""

    def train(self) -> Generator[Metrics]:
        games = self.context.open()
        games.reset()
        attempts = [self._attempt(level) for level in games.levels]
        while True:
            games.send(np.array([attempt.act() for attempt in attempts]))
            step = games.recv()
            for attempt, reward in zip(attempts, step.rewards.tolist(), strict=True):
                attempt.earn(reward)
            for slot in np.flatnonzero(step.ended).tolist():
                self._remember(attempts[slot])
                attempts[slot] = self._attempt(games.levels[slot])
            yield {"replay_chance": self.replay_chance}

    @property
    def replay_chance(self) -> float:
        rise = self.context.steps / self.settings.replay_steps
        return float(min(1, self.settings.replay_chance + rise))

    def _attempt(self, level: str) -> Attempt:
        routes = self.routes.get(level)
        route = routes[0] if routes and self.runner.random.random() < self.replay_chance else None
        return Attempt(self.runner, self.settings, level, route)

    def _remember(self, attempt: Attempt) -> None:
        routes = self.routes.setdefault(attempt.level, [])
        if attempt.route:
            attempt.route.total += attempt.best
            attempt.route.tries += 1
        else:
            routes.append(Route(np.array(attempt.taken[: attempt.best_step], int), attempt.best))
        routes.sort(key=lambda route: -route.worth)
        del routes[ROUTES_KEPT:]

    def save(self) -> Snapshot:
        return Snapshot(
            weights={f"0/{level}": routes[0].actions for level, routes in self.routes.items()},
            arrays={
                f"{rank}/{level}": route.actions
                for level, routes in self.routes.items()
                for rank, route in enumerate(routes)
            },
            values={
                "random": self.runner.random.bit_generator.state,
                "results": {
                    level: [(route.total, route.tries) for route in routes]
                    for level, routes in self.routes.items()
                },
            },
        )

    def load(self, snapshot: Snapshot) -> None:
        self.runner.random.bit_generator.state = snapshot.values["random"]
        self.routes = {
            level: [
                Route(snapshot.arrays[f"{rank}/{level}"], float(total), int(tries))
                for rank, (total, tries) in enumerate(results)
            ]
            for level, results in snapshot.values["results"].items()
        }

    @classmethod
    def view(cls, settings: Any) -> View:
        return View(size=(1, 1), colour=False)

    @classmethod
    def policy(
        cls, settings: Any, spaces: Spaces, weights: Arrays, *, seed: int, device: str
    ) -> Policy:
        return BestRoutes(Runner(settings, spaces, seed), weights)


class BestRoutes(Policy):
    """Replays a level's best route, then runs right. With no rewards it can't tell it is stuck."""

    def __init__(self, runner: Runner, routes: Arrays) -> None:
        self._runner, self._routes = runner, routes
        self._plans: dict[int, Iterator[int]] = {}

    def restart(self, games: Array, levels: Sequence[str]) -> None:
        for slot in np.flatnonzero(games).tolist():
            route = self._routes.get(f"0/{levels[slot]}", ())
            self._plans[slot] = itertools.chain(route, self._runner.towards("RIGHT"))

    def act(self, observations: Array) -> Array:
        return np.array([next(self._plans[slot]) for slot in range(len(observations))])

"""Controller: evolve one, keep the best on fresh tries, and score it in real games."""

import contextlib
import itertools
import math
from collections.abc import Generator, Iterator

import numpy as np
import torch
from torch import Tensor

from arena.contracts import Arrays
from arena_torch.arrays import prefixed
from arena_world_models.model.controller import features
from arena_world_models.model.memory import State
from arena_world_models.passages import passages
from arena_world_models.search.basis import (
    count_components,
    count_telling,
    principal_basis,
    telling_basis,
)
from arena_world_models.search.dreams import InDreams, Moments
from arena_world_models.search.games import InGames
from arena_world_models.search.strategy import STALL_GENERATIONS, Strategy, stall
from arena_world_models.settings import Settings
from arena_world_models.stages.stage import Stage, Turn

CONTEST_EVERY, CONTEST_TRIES = 10, 8
"""In generations, and in multiples of a candidate's tries."""
SCORE_EVERY, SCORED_GAMES = 50, 20
SCORING_SHARE, MOST_SCORING_SHARE = 0.06, 0.3
"""Of the last stage: for each round, as more of them make it shorter, and in all."""
LANES, MOMENTS_IN_A_LANE, STEPS_BETWEEN_MOMENTS = 256, 64, 7


class Evolve(Stage):
    name = "controller"
    headline = "chosen_fitness"

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        # `pace` is a generation's share of the budget. The last two count generations.
        self.counters |= {"warned": 0, "pace": 0, "contested": 0, "scored": 0}
        self._dreaming = self.settings.evolve_in == "dream"
        self._origin = self.shop.model.controller.to("cpu", copy=True)
        outputs, inputs = self._origin.shape
        directions = count_components(self.settings) + count_telling(self.settings, outputs)
        self._basis = torch.zeros(directions, inputs)
        self._strategy = Strategy(outputs * directions, self.settings.sigma)
        self._history = torch.zeros(2 * STALL_GENERATIONS, 2, dtype=torch.float64)

    @classmethod
    def time_share(cls, settings: Settings) -> float:
        return 4 if settings.evolve_in == "game" else 0.5

    @classmethod
    def step_share(cls, settings: Settings) -> float:
        return 4 if settings.evolve_in == "game" else 0.1

    @property
    def wanted(self) -> float:
        usual = self.unless_timed(200) if self._dreaming else math.inf
        return self.settings.generations or usual

    def tensors(self) -> dict[str, Tensor]:
        own = {"origin": self._origin, "basis": self._basis, "history": self._history}
        return own | prefixed("strategy", self._strategy.state)

    def run(self) -> Iterator[None]:
        counters = self.counters
        if self._dreaming or not self.done:
            moments = yield from self._moments()
            if not self.done:
                self._prepare(moments)
        self._trials = InDreams(self, moments) if self._dreaming else InGames(self)
        while True:
            ending = self._is_over()
            if counters["contested"] < self.done and (ending or self.done % CONTEST_EVERY == 1):
                yield from self._contest()
            # A dream's search meets no real game until it has ended.
            due = self.done % SCORE_EVERY == 1 and self.done > 1 and not self._dreaming
            if counters["scored"] < self.done and (self.turn.last if ending else due):
                yield from self._score()
            if ending:
                return
            yield from self._generation()

    @torch.no_grad()
    def _prepare(self, moments: Moments) -> None:
        settings, model = self.settings, self.shop.model
        inputs = features(settings, *moments)
        parts = [principal_basis(inputs, count_components(settings))]
        if telling := count_telling(settings, model.actions.size):
            seen = (each.to(model.device) for each in (moments.latents, moments.state.h))
            preferences = model.actions.preferences(model.memory.outlook(*seen))
            parts.append(telling_basis(inputs, preferences.cpu(), telling))
        self._basis.copy_(torch.cat(parts))
        # Weights grow in a search. Left so, the last round's would drown out this one's steps.
        self._origin /= (inputs @ self._origin.T).square().mean().sqrt().clamp(min=1)

    def _is_over(self) -> bool:
        # It must leave room for one more generation, and for the contest and the games after it.
        scoring = min(SCORING_SHARE * self.turn.rounds, MOST_SCORING_SHARE) * self.turn.last
        reserve = 2 * self.counters["pace"] + scoring
        return self.done >= self.wanted or (self.done > 0 and self.spent + reserve >= 1)

    def _generation(self) -> Iterator[None]:
        before, figures = self.spent, self.shop.figures
        points = self._strategy.ask(self.settings.population, self.random())
        fitness = yield from self._trials.fitness(
            self.shop.weights(), self._controllers(points), self._trials.tries, self.key(1)
        )
        if fitness is None:  # The run's steps are nearly used up. The next attempt ends them.
            yield
            return
        self._strategy.tell(fitness)
        self.shop.model.controller.copy_(self._controllers(self._strategy.mean[None])[0])
        self.counters["done"] += 1
        self._history.copy_(self._history.roll(-1, 0))
        self._history[-1] = torch.tensor([fitness.mean(), np.ptp(fitness)])
        figures |= {
            "generation": self.done,
            "fitness": fitness.mean(),
            "best_fitness": fitness.max(),
            "sigma": self._strategy.sigma,
        }
        # A dream is soon mastered. Only a new controller's first generations must gain in it.
        opening = self.done <= len(self._history) and not self._origin.any()
        why = stall(self._history[-self.done :].numpy(), self._dreaming and not opening)
        if why and not self.counters["warned"]:
            self.counters["warned"] = 1
            self.context.warn(f"The search has stalled at generation {self.done}: {why}")
        yield
        self.counters["pace"] = self.spent - before

    def _contest(self) -> Iterator[None]:
        """The search's mean meets the chosen controller on tries that neither has had.

        The best candidate of a generation is mostly the luckiest, so it never competes.
        """
        shop, trials = self.shop, self._trials
        rivals: list[Arrays] = [shop.weights()]
        # An earlier round's controller can't be judged in this round's dream.
        if shop.chosen and (self.counters["contested"] or not self._dreaming):
            rivals.append(shop.chosen)
        results = []
        for rival in rivals:
            controller = torch.tensor(rival["controller"])[None]
            tries = CONTEST_TRIES * trials.tries
            fitness = yield from trials.fitness(rival, controller, tries, self.key(2))
            if fitness is None:
                yield
                return
            results.append(fitness.item())
        shop.chosen, shop.figures["chosen_fitness"] = rivals[np.argmax(results)], max(results)
        self.counters["contested"] = self.done
        yield

    def _score(self) -> Iterator[None]:
        context, player, played = self.context, self.shop.player(), 0
        # Few games at once, or the short ones would be nearly all that finish.
        with contextlib.closing(context.open(count=min(context.count, 4))) as games:
            observations, started = games.reset(), np.ones(games.count, bool)
            while played < SCORED_GAMES:
                player.restart(started)
                games.send(player.take(player.choose(observations)))
                step = games.recv()
                observations, started = step.observations, step.ended
                played += int(started.sum())
                yield
        self.counters["scored"] = self.done

    def _controllers(self, points: Tensor) -> Tensor:
        return self._origin + points.float().view(len(points), len(self._origin), -1) @ self._basis

    @torch.no_grad()
    def _moments(self) -> Generator[None, None, Moments]:
        """What the agent had seen and remembered at points all through the data set."""
        model, reels, found = self.shop.model, self.shop.latents, []
        random = np.random.default_rng([self.context.seed, self.turn.place])
        window = reels.draw(reels.all, math.inf, random)
        lanes = min(LANES, math.ceil(len(window["first"]) / MOMENTS_IN_A_LANE))
        shape = STEPS_BETWEEN_MOMENTS, lanes
        walk = passages(model.memory, model.actions, window, shape, random, noisy=False)
        for passage in itertools.islice(walk, MOMENTS_IN_A_LANE):
            found.append((passage.latents[0], *passage.before))
            yield
        latents, h, c = (torch.cat(each).cpu() for each in zip(*found, strict=True))
        return Moments(latents, State(h, c))

"""Tries controllers in the real game. Every one gets the same seeds and levels."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arena.contracts import Array, Arrays, Batch, Spaces
from arena_torch.devices import tuned
from arena_world_models.model.whole import Player, WorldModel, only
from arena_world_models.patience import Patience
from arena_world_models.settings import Settings
from arena_world_models.stages.stage import Stage

SLOTS = 4
"""Games in each job's batch. It is fixed, so that results don't depend on how work is split."""


class Tries(NamedTuple):
    """Each has a row for each game to play."""

    players: Array
    """Which of the controllers plays it."""
    seeds: Array
    levels: Array


class InGames:
    def __init__(self, stage: Stage) -> None:
        self._settings, self._context = stage.settings, stage.context
        self.tries = stage.settings.games

    def fitness(
        self, weights: Arrays, controllers: Tensor, tries: int, key: tuple[int, ...]
    ) -> Generator[None, None, Array | None]:
        """Each controller's mean return, or None if the run's steps ran out."""
        context, count = self._context, len(controllers)
        seeds, names = context.seeds(tries, *key), context.task.located.levels or ("",)
        levels = np.resize(np.random.default_rng(seeds).permutation(names), tries)
        calls = []
        jobs = min(context.places, math.ceil(count * tries / SLOTS))
        for share in np.array_split(np.arange(count * tries), jobs):
            players, games = np.divmod(share, tries)
            own = controllers[players[0] : players[-1] + 1].numpy()
            plan = Tries(players - players[0], seeds[games], levels[games])
            calls.append((self._settings, context.spaces, only(Player.PARTS, weights), own, plan))
        returns = yield from context.spread_games(play, calls, count=SLOTS, stage="candidate")
        if any(each is None for each in returns):
            return None
        return np.asarray(np.concatenate(returns).reshape(count, tries).mean(1))


def play(
    games: Batch,
    settings: Settings,
    spaces: Spaces,
    weights: Arrays,
    controllers: Array,
    tries: Tries,
) -> Array:
    """The return of each try. A slot takes the next one as soon as it is free."""
    player = Player(WorldModel(settings, spaces).take(weights, Player.PARTS))
    patience, returns = Patience(settings, games.count), np.zeros(len(tries.seeds))
    queue = iter(range(len(returns)))
    playing, steps = np.zeros((2, games.count), int)
    free, busy = np.ones((2, games.count), bool)
    with tuned("cpu", threads=1):
        while True:
            if free.any():
                for slot in np.flatnonzero(free):
                    turn = next(queue, None)
                    playing[slot], busy[slot], steps[slot] = turn or 0, turn is not None, 0
                if not busy.any():
                    return returns
                observations = games.reset(
                    tries.seeds[playing], tries.levels[playing].tolist(), free
                )
                player.controllers = torch.from_numpy(controllers[tries.players[playing]])
                player.restart(free)
                patience.forget(free)
            games.send(player.take(player.choose(observations)))
            step = games.recv()
            observations, stuck = step.observations, patience.runs_out(step)
            steps += 1
            # A stuck game is taken to go on paying the same, so that giving up gains nothing.
            earned = step.rewards * (1 + stuck * (settings.game_steps - steps))
            returns[playing[busy]] += earned[busy]
            free = busy & (step.ended | stuck | (steps >= settings.game_steps))

"""Tries controllers in the memory's dreams. Every one gets the same starts and the same luck."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arena.contracts import Array, Arrays, Spaces
from arena_torch.arrays import prefixed, restore
from arena_torch.devices import tuned
from arena_world_models.model.controller import Actions, features
from arena_world_models.model.memory import Memory, State
from arena_world_models.model.whole import only
from arena_world_models.settings import Settings
from arena_world_models.stages.stage import Stage

BLOCK = 256
"""Dreams in a CPU's batch. It is fixed, so that results don't depend on how work is split."""


class Moments(NamedTuple):
    latents: Tensor
    state: State


class InDreams:
    def __init__(self, stage: Stage, moments: Moments) -> None:
        self._settings, self._context, self._moments = stage.settings, stage.context, moments
        self.tries = stage.settings.dreams

    def fitness(
        self, weights: Arrays, controllers: Tensor, tries: int, key: tuple[int, ...]
    ) -> Generator[None, None, Array | None]:
        """Each controller's mean return, from moments in the data set."""
        context, (latents, state) = self._context, self._moments
        random = np.random.default_rng([context.seed, *key])
        picks, seed = random.integers(len(latents), size=tries), int(random.integers(2**63))
        starts = [each.numpy()[picks] for each in (latents, *state)]
        common = self._settings, context.spaces, only(("memory.",), weights), starts, seed
        if context.device != "cpu":
            return dream(*common, [controllers.numpy()], context.device)
        blocks = [each.numpy() for each in torch.split(controllers, max(1, BLOCK // tries))]
        shares = np.array_split(np.arange(len(blocks)), min(context.places, len(blocks)))
        calls = [(*common, [blocks[place] for place in share]) for share in shares]
        return np.concatenate((yield from context.spread(dream, calls)))


@torch.no_grad()
def dream(
    settings: Settings,
    spaces: Spaces,
    weights: Arrays,
    starts: Sequence[Array],
    seed: int,
    blocks: Sequence[Array],
    device: str = "cpu",
) -> Array:
    """No dream ends: each reward is weighed by the chance that the game has lasted so long.

    That has the mean of ending dreams at random, without the noise. The memory's outlook stands in
    for the rewards after the last step.
    """
    actions = Actions(spaces, device)
    memory = Memory(settings, actions.size).to(device)
    restore(prefixed("memory", memory.state_dict()), weights)
    means = []
    with tuned(device, threads=1):
        for block in blocks:
            controllers, random = torch.tensor(block, device=device).mT, np.random.default_rng(seed)
            latents, h, c = (
                torch.tensor(each, device=device).repeat(len(block), 1, 1) for each in starts
            )
            state, weight = State(h, c), torch.ones_like(latents[..., 0])
            returns = torch.zeros_like(weight)
            for _ in range(settings.dream_steps):
                codes = actions.choose(features(settings, latents, state) @ controllers)
                latents, state, forecast = memory.imagine(
                    latents, codes, state, settings.temperature, random
                )
                returns += weight * forecast.outcomes.rewards
                weight *= settings.gamma * (-forecast.outcomes.over_logits).sigmoid()
            ahead = actions.best_return(memory.outlook(latents, state.h)) * memory.return_unit
            means.append((returns + weight * ahead).mean(1))
    return torch.cat(means).double().cpu().numpy()

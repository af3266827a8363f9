"""A few steps of every game, with an estimate of how good each choice was."""

from collections.abc import Iterator
from typing import NamedTuple

import attrs
import numpy as np
from torch import Tensor

from arena.contracts import Batch
from arena.settings import setting
from arena_torch.policies import ActorCritic
from arena_torch.policy_gradient import PolicySettings
from arena_torch.returns import advantages
from arena_torch.settings import RESUME


@attrs.frozen(kw_only=True)
class RolloutSettings(PolicySettings):
    rollout: int = setting(8, "Steps of each game between updates.", low=1, open_to=RESUME)
    gae_lambda: float = setting(
        0.95, "How far advantages trust rewards over values.", low=0, high=1, open_to=RESUME
    )
    max_gradient: float = setting(1.0, "Longer gradients are scaled down.", low=0, open_to=RESUME)
    whitened_updates: int = setting(12_000, "First updates that use Shampoo, before Adam.", low=0)


class Rollout(NamedTuple):
    """Each has a row for each step of each game."""

    observations: Tensor
    choices: Tensor
    returns: Tensor
    advantages: Tensor
    log_chances: Tensor


def rollouts(
    network: ActorCritic, games: Batch, settings: RolloutSettings, random: np.random.Generator
) -> Iterator[Rollout | None]:
    """Play for ever. Each step yields None, or the rollout that it completes."""
    observations = games.reset()
    while True:
        rows = []
        for time in range(settings.rollout):
            if time:
                yield None
            choices, log_chances, values = network.choose(observations, random)
            games.send(network.actions(choices))
            step = games.recv()
            terminal = step.terminated | (step.life_lost & settings.life_ends_return)
            # Where a game goes on, the next step finds the value. NaN marks that.
            after = np.full_like(values, np.nan)
            if (stops := step.truncated | (time == settings.rollout - 1)).any():
                after[stops] = network.values(step.final_observations[stops])
            after[terminal] = 0
            ended = terminal | step.ended
            rows.append((observations, choices, log_chances, values, step.rewards, after, ended))
            observations = step.observations

        seen, choices, log_chances, values, rewards, after, ended = map(
            np.stack, zip(*rows, strict=True)
        )
        after = np.where(np.isnan(after), np.roll(values, -1, axis=0), after)
        gains = advantages(rewards, values, after, ended, settings.gamma, settings.gae_lambda)
        columns = seen, choices, gains + values, gains, log_chances
        yield Rollout(*(network.tensor(each).flatten(0, 1) for each in columns))

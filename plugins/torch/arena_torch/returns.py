"""The arithmetic of returns and targets."""

import torch
from torch import Tensor

from arena.contracts import Array


def n_step_return(
    rewards: Tensor, taken: Tensor, terminal: Tensor, gamma: Tensor | float
) -> tuple[Tensor, Tensor, Tensor]:
    """Sum rewards along runs of up to n steps (Sutton and Barto, section 7.1).

    Each argument is `(batch, n)`. A run stops before a step that was not `taken`, as after a time
    limit, and after one that was `terminal`.

    Returns, each `(batch,)`: the discounted sum, the steps that it covers, and the discount for
    the value of the state after them, which is 0 only at a terminal step.
    """
    after_terminal = terminal.cumsum(1) > terminal
    counted = (taken & ~after_terminal).cumprod(1)
    discounts = torch.pow(gamma, torch.arange(rewards.shape[1], device=rewards.device))
    steps = counted.sum(1)
    goes_on = (counted * terminal).sum(1) == 0
    return (rewards * counted * discounts).sum(1), steps, torch.pow(gamma, steps) * goes_on


def q_target(returns: Tensor, discounts: Tensor, values: Tensor, choosers: Tensor) -> Tensor:
    """The return, plus the discounted value of the action that `choosers` ranks first.

    `values` and `choosers` are `(batch, actions)`, for the state after the return. Pass the target
    network's as both for Q-learning (Mnih et al. 2015), or the online network's as `choosers` for
    double Q-learning (van Hasselt et al. 2016).
    """
    return returns + discounts * values.gather(1, choosers.argmax(1, keepdim=True)).squeeze(1)


def advantages(
    rewards: Array, values: Array, after: Array, ended: Array, gamma: float, lam: float
) -> Array:
    """Generalised advantage estimates (Schulman et al. 2016). Each array has time first.

    `after` is the value of the state that each step led to: 0 at game over, but the last frame's
    at a time limit. No estimate reaches past a step that `ended` a game. With `lam` at 1, adding
    `values` gives the Monte Carlo returns.
    """
    estimates: Array = rewards + gamma * after - values
    carried = gamma * lam * ~ended
    for time in reversed(range(len(estimates) - 1)):
        estimates[time] += carried[time] * estimates[time + 1]
    return estimates


def projected(outcomes: Tensor, chances: Tensor, support: Tensor) -> Tensor:
    """Move a distribution onto fixed atoms (Bellemare et al. 2017, equation 7).

    `outcomes` and `chances` are `(batch, n)`, and `support` rises, evenly or not. Each outcome's
    chance is split between the atoms on either side, so that the mean is kept within their range.
    """
    outcomes = outcomes.clamp(support[0], support[-1])
    upper = torch.searchsorted(support, outcomes).clamp(min=1)
    share = (outcomes - support[upper - 1]) / (support[upper] - support[upper - 1])
    result = chances.new_zeros(len(chances), len(support))
    result.scatter_add_(1, upper, chances * share)
    return result.scatter_add_(1, upper - 1, chances * (1 - share))

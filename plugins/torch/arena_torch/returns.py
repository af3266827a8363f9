"""The arithmetic of returns and targets."""

import torch
from torch import Tensor


def n_step_return(
    rewards: Tensor, taken: Tensor, terminal: Tensor, gamma: float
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

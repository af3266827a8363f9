"""How far the network is from its targets.

`action_gap` sets advantage learning (Bellemare et al. 2016), which widens the gaps between
actions, so that the network's errors less often reorder them.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import kl_div, smooth_l1_loss

from arena_dqn.network import QNetwork
from arena_dqn.replay import Sample
from arena_torch.returns import projected, q_target


class Fit(NamedTuple):
    """Each is `(batch,)`. Only the losses have gradients."""

    losses: Tensor
    priorities: Tensor
    errors: Tensor
    """Of the chosen action's value."""
    best: Tensor
    """The best action's value."""


def huber_loss(
    online: QNetwork, target: QNetwork, sample: Sample, *, double: bool, action_gap: float
) -> Fit:
    values = online(sample.observations)
    chosen = values.gather(1, sample.actions[:, None]).squeeze(1)
    with torch.no_grad():
        best = values.amax(1)
        after = target(sample.next_observations)
        choosers = online(sample.next_observations) if double else after
        goal = q_target(sample.returns, sample.discounts, after, choosers)
        goal -= action_gap * (best - chosen)
        errors = goal - chosen
    return Fit(smooth_l1_loss(chosen, goal, reduction="none"), errors.abs(), errors, best)


def categorical_loss(
    online: QNetwork, target: QNetwork, sample: Sample, *, double: bool, action_gap: float
) -> Fit:
    """The divergence from the target's distribution of returns (Bellemare et al. 2017)."""
    support, rows = online.support, torch.arange(len(sample.actions), device=sample.actions.device)
    logits = online.outputs(sample.observations)
    with torch.no_grad():
        values = logits.softmax(2) @ support
        best, chosen = values.amax(1), values[rows, sample.actions]
        after = target.outputs(sample.next_observations).softmax(2)
        choosers = online(sample.next_observations) if double else after @ support
        returns = sample.returns - action_gap * (best - chosen)
        outcomes = returns[:, None] + sample.discounts[:, None] * support
        goal = projected(outcomes, after[rows, choosers.argmax(1)], support)
    losses = kl_div(logits[rows, sample.actions].log_softmax(1), goal, reduction="none").sum(1)
    return Fit(losses, losses.detach().clamp(min=0), goal @ support - chosen, best)

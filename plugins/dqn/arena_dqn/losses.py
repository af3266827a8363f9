"""Each sample's loss, its error as a priority, and the value of its best action.

`action_gap` sets advantage learning (Bellemare et al. 2016), which widens the gaps between
actions, so that the network's errors less often reorder them.
"""

import torch
from torch import Tensor
from torch.nn.functional import kl_div, smooth_l1_loss

from arena_dqn.network import QNetwork
from arena_dqn.replay import Sample
from arena_torch.returns import projected, q_target


def huber_loss(
    online: QNetwork, target: QNetwork, sample: Sample, *, double: bool, action_gap: float
) -> tuple[Tensor, Tensor, Tensor]:
    values = online(sample.observations)
    chosen = values.gather(1, sample.actions[:, None]).squeeze(1)
    with torch.no_grad():
        best = values.amax(1)
        after = target(sample.next_observations)
        choosers = online(sample.next_observations) if double else after
        goal = q_target(sample.returns, sample.discounts, after, choosers)
        goal -= action_gap * (best - chosen)
    return smooth_l1_loss(chosen, goal, reduction="none"), (goal - chosen.detach()).abs(), best


def categorical_loss(
    online: QNetwork, target: QNetwork, sample: Sample, *, double: bool, action_gap: float
) -> tuple[Tensor, Tensor, Tensor]:
    """The divergence from the target's distribution of returns (Bellemare et al. 2017)."""
    support, rows = online.support, torch.arange(len(sample.actions), device=sample.actions.device)
    logits = online.outputs(sample.observations)
    with torch.no_grad():
        values = logits.softmax(2) @ support
        best = values.amax(1)
        after = target.outputs(sample.next_observations).softmax(2)
        choosers = online(sample.next_observations) if double else after @ support
        returns = sample.returns - action_gap * (best - values[rows, sample.actions])
        outcomes = returns[:, None] + sample.discounts[:, None] * support
        goal = projected(outcomes, after[rows, choosers.argmax(1)], support)
    losses = kl_div(logits[rows, sample.actions].log_softmax(1), goal, reduction="none").sum(1)
    return losses, losses.detach().clamp(min=0), best

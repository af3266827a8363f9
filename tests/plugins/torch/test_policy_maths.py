import numpy as np
import pytest
import torch
from gymnasium.spaces import Box
from hypothesis import given
from hypothesis import strategies as st

from arena.contracts import Spaces
from arena_torch.encoders import VectorEncoder
from arena_torch.policies import ActorCritic, ValueHead
from arena_torch.policy_gradient import PolicySettings, clipped_gains
from arena_torch.returns import advantages, projected


@pytest.mark.parametrize(
    ("lam", "after", "ended", "expected"),
    [
        # The errors are 1 + 4/2 - 2 = 1, then 0 + 6/2 - 4 = -1, then 2 + 8/2 - 6 = 0.
        (0, [4, 6, 8], [0, 0, 0], [1, -1, 0]),
        (0.5, [4, 6, 8], [0, 0, 0], [1 - 1 / 4, -1, 0]),
        # Game over at the second step: the returns are 1 + 0/2 and 0.
        (1, [4, 0, 8], [0, 1, 0], [1 - 2, 0 - 4, 0]),
        # A time limit there, on a frame worth 10: they are 1 + 0/2 + 10/4 and 0 + 10/2.
        (1, [4, 10, 0], [0, 1, 1], [3.5 - 2, 5 - 4, 2 - 6]),
    ],
)
def test_advantages_on_paper(lam, after, ended, expected):
    rewards, values = np.array([1.0, 0, 2]), np.array([2.0, 4, 6])
    found = advantages(rewards, values, np.array(after), np.array(ended, bool), 0.5, lam)
    assert found.tolist() == expected


@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(-9, 9)), min_size=1, max_size=30))
def test_with_lambda_1_the_values_cancel_out_of_a_whole_game(steps):
    rewards, values = np.array(steps).T
    found = advantages(
        rewards, values, np.append(values[1:], 0), np.zeros(len(steps), bool), 0.9, 1
    )
    returns = [rewards[at:] @ 0.9 ** np.arange(len(steps) - at) for at in range(len(steps))]
    assert found + values == pytest.approx(returns, abs=1e-9)


def test_the_projection_on_paper():
    support = torch.tensor([-1.0, 0, 1, 4])
    outcomes = torch.tensor([[-5.0, 0.25, 2, 9], [0, 0, 1, -1]])
    chances = torch.tensor([[0.1, 0.4, 0.3, 0.2], [0.25] * 4])
    expected = torch.tensor([[0.1, 0.3, 0.1 + 0.2, 0.1 + 0.2], [0.25, 0.5, 0.25, 0]])
    torch.testing.assert_close(projected(outcomes, chances, support), expected)


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=9))
def test_the_projection_keeps_the_total_and_the_mean(outcomes):
    support, outcomes = torch.tensor([-3, -0.5, 0, 0.1, 3]), torch.tensor([outcomes])
    result = projected(outcomes, torch.full_like(outcomes, 1 / outcomes.numel()), support)[0]
    assert [result.sum(), result @ support] == pytest.approx([1, outcomes.mean().item()], abs=1e-5)


def test_ppo_clips_only_what_it_would_gain():
    ratios, gains = torch.tensor([2, 2, 0.5, 0.5]), torch.tensor([1.0, -1, 1, -1])
    assert clipped_gains(ratios, gains, 0.25).tolist() == [1.25, -2, 0.5, -0.75]


def test_rescaling_leaves_the_values_as_they_are():
    head, features = ValueHead(3), torch.eye(3)
    torch.nn.init.ones_(head.linear.bias)
    before = head(features)
    head.rescale(torch.tensor([400.0, 600]).repeat(10_000))
    assert (head.mean, head.spread) == (500, 100)
    torch.testing.assert_close(head(features), before, atol=1e-3, rtol=0)


def test_values_start_from_the_first_returns():
    (head := ValueHead(3)).rescale(torch.tensor([-8.0, -6]))
    assert head(torch.zeros(1, 3)).item() == -7


def test_vectors_are_scaled_by_all_that_was_seen():
    encoder, seen = VectorEncoder((1, 2), 4, normalise=True), torch.arange(4000.0).reshape(-1, 1, 2)
    for part in seen.split(300):
        encoder.adapt(part)
    torch.testing.assert_close(encoder.mean, seen.mean(0)[0], rtol=0.01, atol=0)
    torch.testing.assert_close(encoder.variance, seen.var(0)[0], rtol=0.01, atol=0)


def test_continuous_choices_span_the_games_range():
    box = Box(np.float32([0, -2, -np.inf]), np.float32([1, 2, np.inf]))
    network = ActorCritic(PolicySettings(), Spaces(Box(0, 1, (1, 2)), box, ()), seed=0)
    choices = np.float32([[-1, 0.5, 7], [9, -9, 0]])
    assert network.actions(choices).tolist() == [[0, 1, 7], [1, -2, 0]]

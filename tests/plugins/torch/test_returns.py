import pytest
import torch

from arena_torch.returns import n_step_return, q_target


@pytest.mark.parametrize(
    ("taken", "terminal", "expected"),
    [
        ([1, 1, 1], [0, 0, 0], (1 + 2 / 2 + 12 / 4, 3, 1 / 8)),
        ([1, 1, 1], [0, 0, 1], (1 + 2 / 2 + 12 / 4, 3, 0)),
        ([1, 1, 1], [0, 1, 0], (1 + 2 / 2, 2, 0)),
        ([1, 1, 1], [1, 0, 1], (1, 1, 0)),
        # A time limit stops the sum too, but the value after it still counts.
        ([1, 1, 0], [0, 0, 0], (1 + 2 / 2, 2, 1 / 4)),
        ([1, 0, 1], [0, 0, 1], (1, 1, 1 / 2)),
    ],
)
def test_n_step_returns_on_paper(taken, terminal, expected):
    masks = (torch.tensor([mask]).bool() for mask in (taken, terminal))
    found = n_step_return(torch.tensor([[1.0, 2.0, 12.0]]), *masks, gamma=0.5)
    assert tuple(each.item() for each in found) == expected


def test_targets_on_paper():
    returns, discounts = torch.tensor([1.0, 1.0]), torch.tensor([0.5, 0.0])
    target = torch.tensor([[4.0, 10.0], [4.0, 10.0]])
    online = torch.tensor([[9.0, 0.0], [9.0, 0.0]])
    assert q_target(returns, discounts, target, target).tolist() == [1 + 10 / 2, 1]
    assert q_target(returns, discounts, target, online).tolist() == [1 + 4 / 2, 1]

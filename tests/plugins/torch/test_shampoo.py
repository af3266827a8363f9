import pytest
import torch

from arena_torch.shampoo import Shampoo, Whitener


def descend(loss, updates):
    weight = torch.zeros(2, 2, requires_grad=True)
    shampoo = Shampoo([weight], rate=0.01)
    for update in range(updates):
        weight.grad = None
        loss(weight).backward()
        shampoo.step()
        shampoo.maintain(update)
    return weight.detach()


def test_a_whitener_evens_out_directions():
    whitener = Whitener(2, torch.device("cpu"))
    whitener.observe(torch.tensor([[4.0, 0.0], [0.0, 1.0]]))
    whitener.renew()
    assert whitener.root.flatten().tolist() == pytest.approx([1, 0, 0, 4], abs=0.01)


@pytest.mark.parametrize("slope", [1e-4, 1e4])
def test_steps_warm_up_to_one_size_whatever_the_gradients(slope):
    # 100 steps that grow to 0.004 each, and 50 more.
    moved = descend(lambda weight: slope * weight.sum(), updates=150)
    assert moved.flatten().tolist() == pytest.approx([-0.004 * (50.5 + 50)] * 4, rel=0.02)


def test_a_gradient_of_zero_moves_nothing():
    assert not descend(lambda weight: 0 * weight.sum(), updates=30).any()

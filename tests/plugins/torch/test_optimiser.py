import pytest
import torch

from arena_torch.devices import divide_cores, tuned
from arena_torch.optimiser import WARM_UP_UPDATES, Optimiser, Whitener


def descend(loss, whiten, updates=400):
    weight = torch.zeros(4, 8, requires_grad=True)
    bias = torch.zeros(4, requires_grad=True)
    optimiser = Optimiser([weight, bias], [weight] if whiten else [], rate=0.01, epsilon=1e-8)
    for update in range(updates):
        weight.grad = bias.grad = None
        (loss(weight) + bias.sum()).backward()
        optimiser.prepare(update)
        optimiser.step()
        optimiser.maintain(update)
    return weight.detach()


def test_without_whitening_it_is_torchs_adam_with_a_warm_up():
    def loss(weight):
        return (weight - torch.arange(8)).square().sum()

    weight = torch.zeros(4, 8, requires_grad=True)
    adam = torch.optim.Adam([weight])
    for update in range(150):
        adam.param_groups[0]["lr"] = 0.01 * min(1, (update + 1) / WARM_UP_UPDATES)
        adam.zero_grad()
        loss(weight).backward()
        adam.step()
    torch.testing.assert_close(descend(loss, whiten=False, updates=150), weight.detach())


def test_a_whitener_evens_out_directions():
    whitener = Whitener(2, torch.device("cpu"))
    whitener.observe(torch.tensor([[4.0, 0.0], [0.0, 1.0]]))
    whitener.renew()
    assert whitener.root.flatten().tolist() == pytest.approx([1, 0, 0, 4], abs=0.01)


def test_a_gradient_of_zero_moves_nothing():
    assert not descend(lambda weight: 0 * weight.sum(), whiten=True, updates=30).any()


@pytest.mark.parametrize(
    ("device", "cores", "threads"),
    [("cpu", 1, (1, 1)), ("cpu", 2, (1, 1)), ("cpu", 16, (4, 12)), ("cuda", 16, (1, 15))],
)
def test_cores_are_divided(device, cores, threads):
    assert divide_cores(device, cores) == threads


def test_torchs_switches_are_handed_back():
    before = torch.get_num_threads()
    with tuned("cpu", before + 1):
        assert torch.get_num_threads() == before + 1
    assert torch.get_num_threads() == before
    assert torch.tensor(1e-40) * 1 > 0

import pytest
import torch

from arena_torch.optimisers import Adam, RMSProp


@pytest.mark.parametrize(
    ("kind", "torchs"), [(Adam, torch.optim.Adam), (RMSProp, torch.optim.RMSprop)]
)
def test_it_matches_torchs_on_channels_last_weights(device, kind, torchs):
    goal = torch.arange(48.0, device=device).reshape(2, 4, 3, 2)
    ours = torch.zeros_like(goal, memory_format=torch.channels_last, requires_grad=True)
    theirs = torch.zeros_like(goal, requires_grad=True)
    optimiser, reference = kind([ours], rate=0.1, epsilon=0.01), torchs([theirs], 0.1, eps=0.01)
    for _ in range(50):
        ours.grad = None
        (ours - goal).square().sum().backward()
        optimiser.step()
        reference.zero_grad()
        (theirs - goal).square().sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)

import torch

from arena_torch.adam import Adam


def test_it_matches_torchs_adam_on_channels_last_weights(device):
    goal = torch.arange(48.0, device=device).reshape(2, 4, 3, 2)
    ours = torch.zeros_like(goal, memory_format=torch.channels_last, requires_grad=True)
    theirs = torch.zeros_like(goal, requires_grad=True)
    adam, reference = (
        Adam([ours], rate=0.1, epsilon=0.01),
        torch.optim.Adam([theirs], 0.1, eps=0.01),
    )
    for _ in range(50):
        ours.grad = None
        (ours - goal).square().sum().backward()
        adam.step()
        reference.zero_grad()
        (theirs - goal).square().sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)

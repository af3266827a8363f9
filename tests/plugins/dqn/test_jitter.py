import itertools

import pytest
import torch

from arena_dqn.jitter import Jitter
from arena_torch.encoders import Convolution, PixelEncoder


def jitter_with(luck, device="cpu"):
    jitter = Jitter(2, torch.Generator(device).manual_seed(0))
    jitter.variances.copy_(torch.tensor([luck, 1 - luck]))
    return jitter


@pytest.mark.parametrize(("luck", "most"), [(0.1, 0), (0.45, 1), (0.9, 2)])
def test_pictures_move_further_the_more_of_their_targets_is_luck(device, luck, most):
    pictures = torch.zeros(500, 9, 7, 3, device=device)
    pictures[:, 4, 3, 1] = 1
    samples, rows, columns, channels = jitter_with(luck, device)(pictures).nonzero().T.tolist()
    assert (samples, set(channels)) == (list(range(500)), {1})
    moves = {(row - 4, column - 3) for row, column in zip(rows, columns, strict=True)}
    assert moves == set(itertools.product(range(-most, most + 1), repeat=2))


def test_luck_starts_at_nothing_and_becomes_the_errors_share_of_the_variance():
    jitter = Jitter(2, torch.Generator())
    assert jitter.luck == 0
    for _ in range(3000):
        jitter.observe(errors=torch.tensor([2.0, -2.0]), values=torch.tensor([6.0, 8.0]))
    assert jitter.luck.item() == pytest.approx(4 / (4 + 1), abs=1e-3)


def test_only_what_is_learnt_from_moves():
    encoder = PixelEncoder((2, 8, 8), [Convolution(4, 2, 2)], units=16, normalise=True)
    observations = torch.arange(5 * 128).byte().view(5, 2, 8, 8)
    plain = encoder(observations)
    encoder.augment = jitter_with(luck=1)
    assert not encoder(observations).equal(plain)
    with torch.no_grad():
        assert encoder(observations).equal(plain)

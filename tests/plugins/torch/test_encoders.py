import pytest
import torch

from arena_torch.encoders import Convolution, PixelEncoder


@pytest.mark.parametrize("layers", [[], ["4@2/2"], ["4@2/2", "3@2/1"]])
@pytest.mark.parametrize(("normalise", "centre", "unit"), [(True, 100, 64), (False, 0, 255)])
def test_the_layers_see_centred_and_scaled_pixels(layers, normalise, centre, unit):
    encoder = PixelEncoder((2, 8, 8), list(map(Convolution.parse, layers)), 16, normalise)
    encoder.centre_on(torch.full((1, 2, 8, 8), 100, dtype=torch.uint8))
    observations = torch.arange(5 * 128).byte().view(5, 2, 8, 8)
    maps = (observations.float() - centre) / unit
    for layer in encoder.convolutions:
        maps = layer(maps).relu()
    expected = encoder.norm(encoder.dense(maps.permute(0, 2, 3, 1).flatten(1))).relu()
    torch.testing.assert_close(encoder(observations), expected)

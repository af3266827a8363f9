"""What an agent on PyTorch needs besides its way of learning."""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import torch
from gymnasium.spaces import Discrete

from arena.contracts import Agent, Spaces, View
from arena.errors import UsageError
from arena_torch import devices
from arena_torch.encoders import Encoder, PixelEncoder, VectorEncoder, feature_maps
from arena_torch.settings import LearnerSettings


class TorchAgent(Agent):
    """Its `Settings` extend `LearnerSettings`. The tables have keys as `--set` takes them."""

    default_steps = 1_000_000
    uses_gpu = True
    usual: ClassVar[Mapping[str, Any]] = {}
    on_cuda: ClassVar[Mapping[str, Any]] = {}
    on_vectors: ClassVar[Mapping[str, Any]] = {}

    @classmethod
    def pick_device(cls, requested: str) -> str:
        return devices.pick_device(requested)

    @classmethod
    def defaults(cls, device: str, cores: int, pictures: bool) -> Mapping[str, Any]:
        return {
            **cls.usual,
            **({} if device == "cpu" else cls.on_cuda),
            **({} if pictures else {"agent.stack": 1, **cls.on_vectors}),
        }

    @classmethod
    def view(cls, settings: Any) -> View:
        return View((settings.frame, settings.frame), settings.colour, settings.stack)


def count_actions(spaces: Spaces, agent: str) -> int:
    if not isinstance(spaces.action, Discrete) or spaces.action.start:
        raise UsageError(
            f"The agent {agent} needs discrete actions numbered from 0, but this game takes "
            f"{spaces.action}. The agent ppo takes continuous ones too."
        )
    return int(spaces.action.n)


def make_encoder(settings: LearnerSettings, spaces: Spaces) -> Encoder:
    shape = spaces.observation.shape
    if spaces.shows_pictures:
        return PixelEncoder(shape, settings.layers, settings.units, settings.normalise)
    return VectorEncoder(shape, settings.units, settings.normalise)


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For making a network, without touching the random state of the program around it."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def forward_work(settings: LearnerSettings, spaces: Spaces) -> int:
    """Roughly the multiply-adds that the encoder does for one observation."""
    maps, kernels = _sizes(settings, spaces)
    convolving = sum(n * math.prod(each[1:]) for n, each in zip(kernels, maps[1:], strict=True))
    return convolving + math.prod(maps[-1]) * settings.units


def training_bytes(settings: LearnerSettings, spaces: Spaces, outputs: int, batch: int) -> int:
    """Roughly what the networks, the optimiser and one update on `batch` samples take."""
    maps, kernels = _sizes(settings, spaces)
    weights = (math.prod(maps[-1]) + outputs) * settings.units + sum(kernels)
    activations = batch * (sum(map(math.prod, maps)) + settings.units + outputs)
    return 4 * (8 * weights + 3 * activations)


def _sizes(settings: LearnerSettings, spaces: Spaces) -> tuple[Sequence[Sequence[int]], list[int]]:
    """The shapes on the way to the last dense layer, and each convolution's number of weights."""
    shape, layers = spaces.observation.shape, settings.layers
    if not spaces.shows_pictures:
        return [(math.prod(shape) + settings.units,)], []
    maps = feature_maps(shape, layers)
    pairs = zip(maps, layers, strict=False)
    return maps, [each[0] * layer.channels * layer.kernel**2 for each, layer in pairs]

import pytest
import torch
from gymnasium.spaces import Box, Discrete
from torch.utils.flop_counter import FlopCounterMode

from arena.contracts import Spaces
from arena_torch.agents import forward_work, make_encoder
from arena_torch.devices import divide_cores, tuned
from arena_torch.settings import LearnerSettings

LIGHT, HEAVY = 1e7, 3e8


@pytest.mark.parametrize(
    ("device", "cores", "work", "threads"),
    [
        ("cpu", 1, HEAVY, (1, 1)),
        ("cpu", 2, LIGHT, (1, 1)),
        ("cpu", 2, HEAVY, (2, 2)),
        ("cpu", 16, LIGHT, (4, 12)),
        ("cpu", 16, HEAVY, (4, 16)),
        ("cuda", 16, HEAVY, (1, 15)),
    ],
)
def test_cores_are_divided(device, cores, work, threads):
    assert divide_cores(device, cores, work) == threads


@pytest.mark.parametrize("shape", [(4, 60, 60), (2, 84, 70, 3)])
def test_an_encoders_work_is_what_torch_counts(shape):
    settings, spaces = LearnerSettings(), Spaces(Box(0, 255, shape, "uint8"), Discrete(2), ())
    with FlopCounterMode(display=False) as counter:
        make_encoder(settings, spaces)(torch.zeros(1, *shape, dtype=torch.uint8))
    assert 2 * forward_work(settings, spaces) == counter.get_total_flops()


def test_torchs_switches_are_handed_back():
    before = torch.get_num_threads()
    with tuned("cpu", before + 1):
        assert torch.get_num_threads() == before + 1
    assert torch.get_num_threads() == before
    assert torch.tensor(1e-40) * 1 > 0

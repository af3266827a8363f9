import pytest
import torch

from arena_torch.devices import divide_cores, tuned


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

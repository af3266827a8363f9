import gc

import pytest
import torch

from arena_torch.graphs import WARM_UP_CALLS, Graphed

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def test_a_graph_runs_once_for_each_call_with_fresh_random_numbers():
    generator = torch.Generator("cuda").manual_seed(0)
    count, draw = torch.zeros((), device="cuda"), torch.zeros((), device="cuda")
    python_calls, draws = [], set()

    def function():
        python_calls.append(None)
        count.add_(1)
        draw.copy_(torch.rand((), generator=generator, device="cuda"))

    graphed = Graphed("cuda", generator)
    for _ in range(10):
        graphed(function)
        draws.add(draw.item())
    assert (count.item(), len(draws), len(python_calls)) == (10, 10, WARM_UP_CALLS + 1)


def test_a_dead_graph_does_not_spoil_a_recording():
    count = torch.zeros((), device="cuda")
    cycle, graphed = [Graphed("cuda")], Graphed("cuda")
    cycle.append(cycle)

    def function():
        count.add_(1)
        gc.collect()

    for _ in range(WARM_UP_CALLS):
        cycle[0](function)
        graphed(function)
    cycle[0](function)
    del cycle
    graphed(function)
    assert count.item() == 2 * (WARM_UP_CALLS + 1)

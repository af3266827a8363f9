"""CUDA graphs. A small update spends its time launching kernels; a graph launches all at once."""

import gc
from collections.abc import Callable

import torch

# Libraries and optimisers allocate on their first calls, which a graph can't record.
WARM_UP_CALLS = 3


class Graphed:
    """Calls a function whose inputs and outputs are tensors that stay where they are.

    On CUDA, calls after the first few replay a recording. So the function must not read a
    tensor's value into Python, and any Python value that it reads is fixed from then on.

    Each call gives the same function. Keeping a method would tie its owner into a cycle, and a
    finished run's memory would stay taken until the next full garbage collection.
    """

    def __init__(self, device: str, generator: torch.Generator | None = None) -> None:
        self._generator = generator
        self._stream = None if device == "cpu" else torch.cuda.Stream(device)  # type: ignore[no-untyped-call]
        self._graph: torch.cuda.CUDAGraph | None = None
        self._calls = 0

    def __call__(self, function: Callable[[], None]) -> None:
        if self._stream is None:
            function()
        elif self._graph is not None:
            self._graph.replay()
        elif self._calls < WARM_UP_CALLS:
            self._calls += 1
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                function()
            torch.cuda.current_stream().wait_stream(self._stream)
        else:
            gc.collect()  # A dead graph that was freed during the recording would spoil it.
            graph = torch.cuda.CUDAGraph()
            if self._generator is not None:
                graph.register_generator_state(self._generator)
            with torch.cuda.graph(graph, stream=self._stream):
                function()
            self._graph = graph
            graph.replay()  # Recording runs nothing.

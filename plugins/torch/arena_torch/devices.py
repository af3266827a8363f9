"""Which device to learn on, and how to share the cores with the emulators."""

import contextlib
import re
from collections.abc import Iterator

import torch

from arena import machine
from arena.errors import UsageError

# Past this, more threads slow down the small batches of reinforcement learning.
_MAX_LEARNER_THREADS = 4
# So many multiply-adds take as long as a step of the slowest console. Cores kept back would idle.
_HEAVY_WORK = 100_000_000


def pick_device(requested: str) -> str:
    if requested == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if not (match := re.fullmatch(r"cpu|cuda(?::(\d+))?", requested)):
        raise UsageError(f"Unknown device {requested!r}. Choose from auto, cpu, cuda, cuda:N.")
    if requested != "cpu" and int(match[1] or 0) >= (found := torch.cuda.device_count()):
        raise UsageError(
            f"There is no device {requested}: PyTorch {torch.__version__} finds {found} CUDA "
            "devices. Use --device cpu."
        )
    return requested


def divide_cores(device: str, cores: int, work: float) -> tuple[int, int]:
    """Threads for a learner that does `work` multiply-adds a step, and for the emulators."""
    if device != "cpu":
        return 1, max(1, cores - 1)
    if work > _HEAVY_WORK:
        # A learner's threads wait for each other, so the emulators should delay them all alike.
        return min(cores, _MAX_LEARNER_THREADS), cores
    learner = min(max(1, cores // 2), _MAX_LEARNER_THREADS)
    return learner, max(1, cores - learner)


def require_memory(device: str, size: int, what: str, remedy: str) -> None:
    free = None if device == "cpu" else torch.cuda.mem_get_info(device)[0]
    machine.require_memory(size, what, remedy, free)


@contextlib.contextmanager
def using(cores: int) -> Iterator[None]:
    """Let torch have these cores for a while. Idle, its threads would spin on the emulators'."""
    before = torch.get_num_threads()
    torch.set_num_threads(min(cores, _MAX_LEARNER_THREADS))
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextlib.contextmanager
def tuned(device: str, threads: int) -> Iterator[None]:
    """Set torch's process-wide switches for speed, and hand them back afterwards."""
    with contextlib.ExitStack() as undo:
        undo.enter_context(using(threads))
        # An optimiser's averages decay into denormals, on which a CPU is many times slower.
        undo.callback(torch.set_flush_denormal, False)
        torch.set_flush_denormal(True)
        if device != "cpu":
            undo.enter_context(torch.cuda.device(device))
        yield

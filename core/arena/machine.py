"""The cores and memory that this process may really use, inside a container too."""

import math
import os
import shutil
import subprocess
from pathlib import Path

import psutil

from arena.errors import UsageError

CORES = "ARENA_CORES"
"""An environment variable: the most cores to use."""

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [math.ceil(quota / period) for quota, period in _cgroup_limits("cpu.max")]
    if asked := os.environ.get(CORES, "").strip():
        if not asked.isdecimal() or not int(asked):
            raise UsageError(f"{CORES} must be a whole number from 1, got {asked!r}.")
        quotas.append(int(asked))
    return min([allowed or 1, *quotas])


def gpus() -> list[str]:
    """Their names, as `CUDA_VISIBLE_DEVICES` takes them."""
    if not shutil.which("nvidia-smi"):
        return []
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in visible.replace(" ", "").split(",") if name not in ("", "-1")]
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    found = subprocess.run(query, capture_output=True, text=True)
    return [] if found.returncode else found.stdout.split()


def free_memory() -> int:
    limits = [limit for (limit,) in _cgroup_limits("memory.max")]
    return min([psutil.virtual_memory().available, *limits])


def require_memory(size: int, what: str, remedy: str, free: int | None = None) -> None:
    """Refuse to go on unless `size` bytes fit in main memory, or in `free` bytes of a device."""
    free = free_memory() if free is None else free
    if size > free:
        raise UsageError(
            f"{what} needs {size / 1e9:,.1f} GB of memory, but {free / 1e9:,.1f} GB is free. "
            f"Lower {remedy}."
        )


def _cgroup_limits(name: str) -> list[list[int]]:
    """The numbers in each limit that this process's control group, or one above it, sets."""
    if not _MEMBERSHIP.exists():
        return []
    group = Path(_MEMBERSHIP.read_text().rpartition("0::/")[2].strip())
    files = [_CGROUPS / folder / name for folder in (group, *group.parents)]
    limits = [file.read_text().split() for file in files if file.exists()]
    return [[int(word) for word in words] for words in limits if words[0] != "max"]

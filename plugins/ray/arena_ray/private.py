"""Starts a Ray that listens on loopback only, and contacts no other address.

Ray's defaults do both, and most of what stops them is read from the environment.
"""

import contextlib
import logging
import os
import secrets
import site
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from arena import machine
from arena.errors import UsageError

_TOKEN = secrets.token_hex(32)
"""Keeps out this machine's other users. Ray reads it once in each process."""

NODE: dict[str, Any] = {"include_dashboard": False, "resources": {"TPU": 0}}
"""For each node. Looking for a TPU would ask a cloud's metadata address."""


@contextlib.contextmanager
def private_environment(folder: Path) -> Iterator[None]:
    """For importing Ray and starting its processes, which keep all their files in `folder`."""
    # Without this file in its home, Ray asks the clouds' metadata addresses where it is.
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    changes = {
        "HOME": str(folder),
        "PYTHONUSERBASE": site.getuserbase(),
        "TMPDIR": str(folder),
        "RAY_TMPDIR": str(folder),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Loopback, on Linux too.
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": _TOKEN,
    }
    with mock.patch.dict(os.environ, changes):
        from ray._private.ray_constants import ENABLE_RAY_CLUSTER

        if ENABLE_RAY_CLUSTER:
            raise UsageError(
                "Ray was imported earlier in this process, so a new one would listen on the "
                "network. Import it later, or call ray.init() yourself to have that one used."
            )
        yield


@contextlib.contextmanager
def private_ray() -> Iterator[None]:
    # Not the user's own temporary folder, whose path may be too long for a socket's.
    with tempfile.TemporaryDirectory(
        prefix="arena", dir="/tmp", ignore_cleanup_errors=True
    ) as folder:
        with private_environment(Path(folder)):
            import ray

            cpus, gpus = machine.cores(), len(machine.gpus())
            ray.init("local", num_cpus=cpus, num_gpus=gpus, logging_level=logging.ERROR, **NODE)
        try:
            yield
        finally:
            ray.shutdown()

"""Runs jobs as Ray's tasks. Ray is imported late, as a private one must be set up first."""

import contextlib
import functools
import logging
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from arena import plugin_files
from arena.contracts import Executor, Job
from arena.errors import ArenaError, UsageError
from arena.executors import unpacked
from arena_ray.private import private_ray

RETRIES = 3
"""Of a job whose worker or node is lost, and of a connection that the server aborts."""


class RayExecutor(Executor):
    def __init__(self, address: str) -> None:
        super().__init__(address)
        with contextlib.ExitStack() as stack:
            if address:
                stack.enter_context(_connected(address))
            elif not ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
                stack.enter_context(private_ray())
            import ray

            nodes = ray.nodes()  # type: ignore[no-untyped-call]
            self._nodes = [node["Resources"] for node in nodes if node["Alive"]]
            self.cores, self.gpus = (
                int(sum(each.get(kind, 0) for each in self._nodes)) for kind in ("CPU", "GPU")
            )
            if not self.cores:
                raise UsageError(f"The Ray at {address} has no node with a CPU for jobs.")
            # A thread for each job that can run, so that only their files are in memory.
            self._threads = stack.enter_context(ThreadPoolExecutor(self.cores))
            self._closing = threading.Event()
            self._stack = stack.pop_all()

    def submit(self, job: Job) -> Future[Any]:
        if not any(
            each.get("CPU", 0) >= job.cores and each.get("GPU", 0) >= job.gpus
            for each in self._nodes
        ):
            raise UsageError(f"No node has the {job.cores} cores and {job.gpus} GPUs of a job.")
        return self._threads.submit(self._run, job, dict(plugin_files.in_use))

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)
        self._stack.close()

    def _run(self, job: Job, plugins: Mapping[str, Path]) -> Any:
        import ray

        from arena_ray.parcels import Parcel, deliver, replace

        remote: Any = ray.remote(num_cpus=job.cores, num_gpus=job.gpus, max_retries=RETRIES)(
            deliver
        )
        try:
            task = remote.remote(Parcel.of(job, plugins))
            while not ray.wait([task], timeout=0.5)[0]:
                if self._closing.is_set():
                    ray.cancel(task, force=True)
                    raise ArenaError("The job was called off.")
            reply = ray.get(task)
        except (ray.exceptions.RayError, ConnectionError) as fault:
            raise ArenaError(f"Ray failed to run a job: {fault}") from fault
        if job.bring_back:
            replace(job.files[job.bring_back], reply.folder)
        if isinstance(reply.result, ArenaError):
            raise reply.result
        return unpacked(reply.result)


def _connected(address: str) -> Any:
    import ray

    connect = functools.partial(ray.init, f"ray://{address}", logging_level=logging.ERROR)
    try:
        # The server forks a process for each client, which a race in gRPC now and then kills.
        for _ in range(RETRIES):
            with contextlib.suppress(ConnectionAbortedError):
                return connect()
        return connect()
    except (ConnectionError, ValueError, RuntimeError) as fault:
        raise UsageError(
            f"Can't reach a Ray Client server at {address}, whose port is usually 10001: {fault}"
        ) from fault

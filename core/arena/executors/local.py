"""Runs jobs in processes on this machine, each on cores of its own."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from arena import machine
from arena.contracts import Executor, Job
from arena.errors import ArenaError, UsageError
from arena.executors.runner import GRACE, Runner, packed, unpacked
from arena.workers import require_support

Share = tuple[tuple[int, ...], tuple[str, ...]]
"""Cores, numbered from 0, and GPUs."""


class LocalExecutor(Executor):
    def __init__(self) -> None:
        super().__init__("")
        require_support("Running jobs")
        self._free_cores, self._free_gpus = set(range(machine.cores())), set(machine.gpus())
        self.cores, self.gpus = len(self._free_cores), len(self._free_gpus)
        self._cpus = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        self._runners: dict[Share, Runner] = {}
        self._change = threading.Condition()
        self._threads = ThreadPoolExecutor(self.cores)
        self._closed = False

    def submit(self, job: Job) -> Future[Any]:
        if job.cores > self.cores or job.gpus > self.gpus:
            raise UsageError(
                f"A job needs {job.cores} cores and {job.gpus} GPUs, and this machine has "
                f"{self.cores} and {self.gpus}."
            )
        return self._threads.submit(self._run, job)

    def close(self) -> None:
        with self._change:
            self._closed = True
            self._change.notify_all()
            for runner in self._runners.values():
                runner.dismiss()
            self._threads.shutdown(wait=False, cancel_futures=True)
            self._change.wait_for(lambda: len(self._free_cores) == self.cores, GRACE)
        for runner in self._runners.values():
            runner.close()
        self._threads.shutdown()

    def _run(self, job: Job) -> Any:
        with self._change:
            self._change.wait_for(lambda: self._closed or self._has_room(job))
            if self._closed:
                raise ArenaError("The job was called off.")
            cores, gpus = share = self._take(job)
            runner = self._runners.setdefault(share, self._runner(share))
        try:
            return unpacked(runner.run(packed(job), job.files))
        finally:
            with self._change:
                self._free_cores.update(cores)
                self._free_gpus.update(gpus)
                self._change.notify_all()

    def _has_room(self, job: Job) -> bool:
        return len(self._free_cores) >= job.cores and len(self._free_gpus) >= job.gpus

    def _take(self, job: Job) -> Share:
        cores, gpus = sorted(self._free_cores)[: job.cores], sorted(self._free_gpus)[: job.gpus]
        self._free_cores.difference_update(cores)
        self._free_gpus.difference_update(gpus)
        return tuple(cores), tuple(gpus)

    def _runner(self, share: Share) -> Runner:
        cores, gpus = share
        environment = {machine.CORES: str(len(cores)), "CUDA_VISIBLE_DEVICES": ",".join(gpus)}
        # Under a quota there are more CPUs than cores, and each core stands for several.
        return Runner(
            environment, [cpu for core in cores for cpu in self._cpus[core :: self.cores]]
        )

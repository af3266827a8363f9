import contextlib
import os
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest

import arena
import toy_jobs
from arena import machine
from arena.contracts import Job
from arena.executors import open_executor
from support import wait_for

two_cores = pytest.mark.skipif(machine.cores() < 2, reason="needs two cores")


@pytest.fixture
def executor(monkeypatch):
    monkeypatch.setenv("ARENA_CORES", "2")
    with contextlib.closing(open_executor()) as local:
        yield local


@two_cores
def test_jobs_that_run_together_have_cores_of_their_own(executor, tmp_path):
    jobs = [Job(function=toy_jobs.meet, arguments=(tmp_path, 2)) for _ in range(2)]
    one, other = (each.result() for each in list(map(executor.submit, jobs)))
    assert one["cores"] == other["cores"] == 1
    assert not one["cpus"] & other["cpus"]


@two_cores
def test_a_job_waits_until_its_cores_are_free(executor):
    jobs = [Job(function=toy_jobs.span, cores=cores) for cores in (1, 2, 1, 2)]
    spans = [each.result() for each in list(map(executor.submit, jobs))]
    for began, _, _ in spans:
        assert sum(cores for start, end, cores in spans if start <= began < end) <= 2


@two_cores
def test_each_job_sees_only_its_own_gpus(tmp_path, monkeypatch):
    Path("nvidia-smi").write_text("#!/bin/sh\necho GPU-a; echo GPU-b\n")
    Path("nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with contextlib.closing(open_executor()) as local:
        jobs = [Job(function=toy_jobs.gpus, arguments=(tmp_path, 2), gpus=n) for n in (1, 1, 0)]
        seen = [each.result() for each in list(map(local.submit, jobs))]
    assert (sorted(seen[:2]), seen[2]) == (["GPU-a", "GPU-b"], "")


def test_a_failure_or_a_death_costs_only_its_own_job(executor):
    jobs = [
        Job(function=os.abort),
        Job(function=divmod, arguments=(1, 0)),
        Job(function=abs, arguments=(-3,)),
    ]
    dead, failed, sound = map(executor.submit, jobs)
    assert "died, with signal SIGABRT" in str(dead.exception())
    assert isinstance(failed.exception(), arena.ArenaError)
    assert "ZeroDivisionError" in str(failed.exception())
    assert sound.result() == 3


def test_closing_ends_a_busy_job(executor):
    worker = psutil.Process(executor.submit(Job(function=os.getpid)).result())
    busy = executor.submit(Job(function=time.sleep, arguments=(600,)))
    executor.close()
    assert busy.done()
    assert not worker.is_running()


def test_a_busy_job_does_not_outlive_a_killed_parent(start):
    script = """
import pathlib, toy_jobs
from arena import contracts, executors
job = contracts.Job(function=toy_jobs.meet, arguments=(pathlib.Path(), 2))
executors.open_executor().submit(job).result()
"""
    child = start(command=[sys.executable, "-c", script])
    wait_for(lambda: list(Path().glob("*.here")), child)
    workers = psutil.Process(child.pid).children()
    child.send_signal(signal.SIGKILL)
    assert all(
        each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, timeout=5)[1]
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--agent random --on ray", "has no work to spread"),
        ("--agent world-models --on rai", "Did you mean ray?"),
    ],
)
def test_a_place_that_cannot_be_used_is_refused(cli, words, cause):
    assert cause in cli(f"run --env toy:Catch {words}", status=2)
    assert not Path("runs").exists()

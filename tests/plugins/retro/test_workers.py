import contextlib
import signal
from pathlib import Path

import numpy as np
import psutil
import pytest

import arena
from arena.contracts import View
from support import manifest, rows, wait_for

RUN = Path("run")


@pytest.fixture
def training(start):
    settings = ("--set", "env.count=2", "--set", "env.max_steps=20")
    child = start("run", "--agent", "random", "--env", "snes:Dojo", *settings, "--out", RUN)
    wait_for(lambda: (RUN / "config.toml").exists() and rows(RUN), child)
    workers = psutil.Process(child.pid).children()
    assert len(workers) == 2
    yield child, workers
    for worker in workers:
        with contextlib.suppress(psutil.NoSuchProcess):
            worker.kill()


def all_gone(workers):
    _, left = psutil.wait_procs(workers, timeout=5)
    return all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)


@pytest.mark.parametrize(
    ("number", "cause"), [(signal.SIGKILL, "died, with signal SIGKILL"), (signal.SIGSTOP, "hung")]
)
def test_a_lost_worker_ends_the_run_with_its_cause(training, number, cause):
    child, workers = training
    workers[1].send_signal(number)
    _, errors = child.communicate(timeout=60)
    assert child.returncode == 1
    assert f"Error: The emulator of snes:Dojo {cause}" in errors
    assert "Traceback" not in errors
    assert all_gone(workers)
    assert arena.resume(RUN, steps=10).steps == 10


def test_two_workers_together_weigh_about_as_much_as_their_parent(training):
    child, workers = training
    lower = [worker.nice() - psutil.Process(child.pid).nice() for worker in workers]
    assert lower == [4, 4]  # Linux weighs each at 423, against 1,024.


def test_no_worker_outlives_a_killed_parent(training):
    child, workers = training
    child.kill()
    assert "Traceback" not in child.communicate(timeout=60)[1]
    assert all_gone(workers)


def test_a_signal_to_every_process_still_saves(training):
    child, workers = training
    for process in (*workers, child):
        process.send_signal(signal.SIGTERM)
    assert child.wait(timeout=60) == 128 + signal.SIGTERM
    assert manifest(RUN)["tally"]["steps"] >= 40
    assert all_gone(workers)


def frames(seeds, steps=60, **settings):
    task = arena.Task.of("snes:Dojo", settings={f"env.{k}": v for k, v in settings.items()})
    batch = arena.GameBatch(task, View((42, 48), colour=False), np.array(seeds), 1, lambda *_: None)
    with contextlib.closing(batch):
        batch.reset()
        for step in range(steps):
            batch.send(np.full(len(seeds), step % 3))
            last = batch.recv().observations
        for worker in psutil.Process().children():
            assert "torch" not in " ".join(each.path for each in worker.memory_maps())
    assert not psutil.Process().children()
    return [frame.tobytes() for frame in last]


@pytest.mark.parametrize("only", [{"sticky": 0}, {"noops": 0}])
def test_starts_and_sticky_actions_each_vary_with_the_seed(only):
    first, same, other = frames([1, 1, 2], **only)
    assert first == same != other


def test_with_neither_every_game_is_the_same():
    assert len(set(frames([1, 2], sticky=0, noops=0))) == 1


def test_more_emulators_than_fit_are_refused(monkeypatch):
    monkeypatch.setattr("arena.machine.free_memory", lambda: 10**9)
    with pytest.raises(arena.UsageError, match=r"Lower env\.count"):
        arena.run("random", "snes:Dojo", settings={"env.count": 100})
    assert not Path("runs").exists()

import os

import pytest

from arena import UsageError, machine


@pytest.fixture
def cgroup(tmp_path, monkeypatch):
    (tmp_path / "outer/inner").mkdir(parents=True)
    (tmp_path / "membership").write_text("0::/outer/inner\n")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    return tmp_path


def test_cores_follow_affinity_and_a_containers_quota(cgroup):
    (cgroup / "outer/inner/cpu.max").write_text("max 100000\n")
    assert machine.cores() == 8
    (cgroup / "outer/cpu.max").write_text("250000 100000\n")
    assert machine.cores() == 3


def test_memory_follows_a_containers_limit(cgroup):
    (cgroup / "outer/inner/memory.max").write_text("100000000\n")
    with pytest.raises(UsageError, match=r"needs 0\.2 GB of memory, but 0\.1 GB is free. Lower x"):
        machine.require_memory(200_000_000, "It", "x")

import json
import os
import subprocess
import sys

import pytest

from support import process

HOOK = """
from arena.hooks import Component, hookimpl
@hookimpl
def {hook}():
    return [{component}]
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(source):
        site = tmp_path / "site"
        (info := site / "odd-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: odd-package\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[arena]\nodd = odd\n")
        (site / "odd.py").write_text(source)
        monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    return write


def errors(kind):
    return {row["name"]: row["error"] for row in json.loads(process("list", "--json").stdout)[kind]}


def run(agent):
    return process("run", "--agent", agent, "--env", "toy:Count", "--steps", 8)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("print('hello'); raise RuntimeError('[/boom]')", "[/boom]"),
        ("raise SystemExit(3)", "SystemExit"),
        ("ARENA_CONTRACTS = 2", "written for version 2 of the contracts"),
        (HOOK.format(hook="arena_agents", component="1 / 0"), "ZeroDivisionError"),
        (HOOK.format(hook="arena_agents", component="'text'"), "Component"),
        (HOOK.format(hook="arena_agent", component=""), "unknown hook"),
        (HOOK.format(hook="arena_shapers", component="Component('env', '', 'a:b')"), "reserved"),
    ],
)
def test_a_broken_plugin_is_listed_and_the_rest_work(install, source, cause):
    install(source)
    assert cause in errors("plugins")["odd"]
    assert "Can't be used" in process("list").stdout
    assert run("random").returncode == 0


def test_a_clashing_name_is_refused_naming_both_packages(install):
    install(HOOK.format(hook="arena_agents", component="Component('Random', '', 'a:b')"))
    refusal = run("random")
    assert refusal.returncode == 2
    assert "odd-package" in refusal.stderr
    assert "arena-rl-baselines" in refusal.stderr
    assert errors("agents")["random"]
    assert run("idle").returncode == 0


def test_a_missing_dependency_is_listed(install):
    install(HOOK.format(hook="arena_agents", component="Component('x', '', 'a:b', ('absent',))"))
    assert "needs absent" in errors("agents")["x"]


def test_a_target_that_fails_to_import_is_named(install):
    install(HOOK.format(hook="arena_agents", component="Component('x', '', 'absent:X')"))
    refusal = run("x")
    assert refusal.returncode == 2
    assert "odd-package failed to load: ModuleNotFoundError" in refusal.stderr


@pytest.mark.parametrize("words", [["list"], ["list", "--json"], ["--help"], ["run", "--help"]])
def test_listing_and_help_import_nothing_heavy(words):
    command = [sys.executable, "-X", "importtime", "-m", "arena", *words]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "ale_py", "stable_retro", "cv2", "numpy", "gymnasium"}

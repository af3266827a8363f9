"""Every way to install, each into a new environment, and run outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
MEMBERS = {
    "arena-rl-core",
    *(f"arena-rl-{each.parent.name}" for each in ROOT.glob("plugins/*/*.toml")),
}


def call(*command, status=0):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "checkout"
    listing = call("git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard")
    for name in listing.splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


@pytest.fixture
def bin(tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    yield tmp_path / "venv/bin"
    shutil.rmtree(tmp_path / "venv")


def install(bin, *targets):
    call(bin / "pip", "install", "--no-compile", "-c", ROOT / "constraints.txt", *targets)
    call(bin / "pip", "check")
    names = (each["name"] for each in json.loads(call(bin / "pip", "list", "--format", "json")))
    return {name.replace("_", "-").lower() for name in names}


def source_of(way, checkout, bin):
    if way == "wheel":
        call(bin / "pip", "wheel", "--no-deps", "--wheel-dir", "wheels", checkout)
        return next(Path("wheels").iterdir())
    if way == "git":
        git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
            call(*git, *step)
        return f"git+{checkout.as_uri()}"
    return checkout


@pytest.mark.parametrize("way", ["checkout", "wheel", "git"])
def test_the_root_installs_everything(way, checkout, bin):
    assert install(bin, source_of(way, checkout, bin)) >= MEMBERS
    shutil.rmtree(checkout)
    call(
        bin / "arena", "run", "--agent", "dqn", "--env", "atari:Pong", "--steps", 2400, "--out", "r"
    )
    scored = call(bin / "arena", "eval", "r", "--episodes", 1, "--set", "env.max_steps=9", "--json")
    assert json.loads(scored)["truncated"] == 1

    call(bin / "arena", "run", "--agent", "random", "--env", "snes:Dojo", "--steps", 80)
    call(bin / "arena", "run", "--agent", "jerk", "--env", "genesis:Dash/test", "--steps", 80)

    call(bin / "pip", "uninstall", "--yes", "arena-rl")
    assert not list(bin.parent.glob("lib/*/site-packages/arena*/*.py"))


def test_the_core_and_plugins_install_one_by_one(checkout, bin):
    def names(kind, *prefix):
        listing = json.loads(call(bin / "arena", "list", kind, *prefix, "--json"))
        return [row["name"] for row in listing[kind]]

    train = [bin / "arena", "run", "--env", "atari:Pong", "--steps", 16, "--agent"]
    assert not install(bin, checkout / "core") & {"torch", "ale-py"}
    assert names("agents") == names("envs") == []
    assert "pip install ." in call(*train, "random", status=2)

    plugins = checkout / "plugins"
    for name in ("baselines", "shapers", "atari"):
        assert "torch" not in install(bin, plugins / name)
    assert names("agents") == ["idle", "jerk", "random"]
    call(*train, "random")

    install(bin, plugins / "torch", plugins / "dqn")
    call(*train, "dqn")
    for folder, agent in (("actor-critic", "a3c"), ("reinforce", "reinforce")):
        install(bin, plugins / folder)
        call(*train, agent)
    install(bin, plugins / "gym")
    for game, extra in (("CarRacing-v3", "box2d"), ("VizdoomTakeCover-v1", "doom")):
        refusal = call(bin / "arena", "run", "--agent", "random", "--env", f"gym:{game}", status=2)
        assert f'pip install ".[{extra}]"' in refusal

    install(bin, *(plugins / name for name in ("reducers", "retro", "snes", "genesis")))
    assert {"snes:Dojo", "snes:MortalKombat"} & set(names("envs", "snes")) == {"snes:MortalKombat"}
    install(bin, plugins / "cartridges", plugins / "devkit")
    call(bin / "arena", "check", "snes:Dojo", "--seconds", 1)


def test_a_strangers_plugins_work_without_torch_or_an_emulator(checkout, bin):
    plugins = checkout / "plugins"
    install(bin, checkout / "core", plugins / "devkit", plugins / "baselines", "pytest")
    kinds = {"greedy": "agent", "My-Games": "env", "step_cost": "shaper", "one-button": "reducer"}
    made = [
        json.loads(call(bin / "arena", "new-plugin", name, "--kind", kind, "--json"))
        for name, kind in kinds.items()
    ]
    assert not install(bin, *(f"./{name}" for name in kinds)) & {"torch", "ale-py", "stable-retro"}
    listing = json.loads(call(bin / "arena", "list", "--json"))
    for (name, kind), plugin in zip(kinds.items(), made, strict=True):
        assert {row["name"]: row["error"] for row in listing[f"{kind}s"]}[name] is None
        call(bin / "pytest", name)
        call(bin / "arena", *plugin["example"].split()[1:])

    parts = ["--agent", "greedy", "--reward", "step_cost", "--actions", "one-button"]
    call(
        bin / "arena", "run", *parts, "--env", "my-games:corridor", "--steps", 4000, "--out", "all"
    )
    assert json.loads(call(bin / "arena", "eval", "all", "--json"))["mean"] == 1

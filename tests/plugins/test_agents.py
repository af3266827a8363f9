"""What every learning agent must do."""

import gc
import signal
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest
import torch
from safetensors.numpy import load_file

import arena
from support import manifest, rows, wait_for

RUN = Path("run")
TINY = {"agent.frame": 12, "agent.convolutions": "8@2/2", "agent.units": 32}
REPLAY = {"agent.replay": 4000, "agent.learning_starts": 40, "agent.epsilon_steps": 3000}
AGENTS = {
    "dqn": ("dqn", None, REPLAY),
    "rainbow": ("dqn", "rainbow", REPLAY),
    "reinforce": ("reinforce", None, {"agent.convolutions": ""}),
    "a2c": ("a2c", None, {}),
    "a3c": ("a3c", None, {"agent.workers": 2}),
    "ppo": ("ppo", None, {"agent.rollout": 16, "agent.batch": 64}),
}
every_agent = pytest.mark.parametrize("name", AGENTS)


def train(name, env, steps, settings=None, device="cpu", **options):
    agent, preset, own = AGENTS[name]
    if name == "a3c" and device != "cpu":
        pytest.skip("a3c learns on the CPU")
    options = {"out": RUN, "preset": preset, "device": device} | options
    return arena.run(agent, env, steps=steps, settings=TINY | own | (settings or {}), **options)


def weights():
    return load_file(next(RUN.rglob("policy-*")))


@every_agent
def test_it_solves_a_tiny_pixel_game(name, device):
    steps = {"a2c": 40_000, "a3c": 40_000}.get(name, 20_000)
    train(name, "toy:Catch", steps, {"agent.learning_rate": 2e-3}, device)
    assert arena.evaluate(RUN, episodes=200).mean > 0.85  # Random play gets -0.6.


@pytest.mark.slow
@every_agent
@pytest.mark.parametrize("env", ["atari:Pong", "snes:Dojo", "genesis:Dash/test", "gym:CartPole-v1"])
def test_it_runs_resumes_and_is_evaluated(name, env, device):
    assert train(name, env, 64, {"env.count": 2, "env.max_steps": 12}, device).steps == 64
    before = manifest(RUN)["policy"]["crc32"]
    assert arena.resume(RUN, steps=128).steps == 128
    assert manifest(RUN)["policy"]["crc32"] != before
    assert arena.evaluate(RUN, episodes=2).episodes == 2


@every_agent
def test_its_weights_stay_finite_when_nothing_pays(name, device):
    assert train(name, "toy:Void", 6000, {"env.max_steps": 20}, device).score == 0
    assert all(abs(each).max() < 1000 for each in weights().values())
    assert abs(float(rows(RUN, "metrics")[-1]["value"])) < 0.3


@pytest.mark.slow
@every_agent
@pytest.mark.parametrize(("env", "value"), [("toy:Plain", 1 / (1 - 0.5)), ("toy:Cliff", 1)])
def test_values_go_on_past_a_time_limit_but_not_past_game_over(name, env, value, device):
    settings = {"agent.gamma": 0.5, "env.max_steps": 1, "agent.learning_rate": 0.01}
    if name in ("a2c", "a3c"):
        settings["agent.rollout"] = 1
    train(name, env, 2000 if name == "reinforce" else 16_000, settings, device)
    assert float(rows(RUN, "metrics")[-1]["value"]) == pytest.approx(value, abs=0.15)


@pytest.mark.parametrize("name", [name for name in AGENTS if name != "a3c"])
def test_the_same_seed_gives_the_same_run(name):
    def checksum(**options):
        return manifest(train(name, "toy:Catch", 640, out=None, **options).run)["state"]["crc32"]

    assert checksum(seed=1) == checksum(seed=1, checkpoint_seconds=0) != checksum(seed=2)


@every_agent
def test_a_finished_run_holds_no_memory(name, device):
    def tensors():
        return sum(issubclass(type(each), torch.Tensor) for each in gc.get_objects())

    train(name, "toy:Catch", 640, device=device, out="first")  # This imports what it needs.
    gc.collect()
    gc.disable()
    try:
        before = tensors()
        train(name, "toy:Catch", 640, device=device)
        assert tensors() == before
    finally:
        gc.enable()


@every_agent
def test_another_run_can_start_from_its_weights(name):
    train(name, "toy:Catch", 640)
    started = arena.run(from_run=RUN, steps=1, seed=5)
    assert manifest(started.run)["policy"]["crc32"] == manifest(RUN)["policy"]["crc32"]


@pytest.mark.parametrize("agent", ["dqn", "reinforce", "a2c", "a3c"])
def test_continuous_actions_are_refused_before_training(cli, agent):
    refusal = cli(f"run --agent {agent} --env gym:Pendulum-v1", status=2)
    assert f"The agent {agent} needs discrete actions" in refusal
    assert not Path("runs").exists()


def test_ppo_learns_continuous_actions(device):
    quick = {"agent.rollout": 16, "agent.learning_rate": 1e-3}
    arena.run("ppo", "toy:Dial", steps=20_000, settings=quick, out=RUN, device=device)
    assert arena.evaluate(RUN, episodes=100).mean > -0.2  # Standing still gets -1.


@pytest.mark.slow
def test_reinforces_memory_does_not_grow_with_a_games_length():
    """The others keep a fixed number of steps, wherever games end."""

    def peak(length):
        tracemalloc.start()
        settings = {"env.count": 1, "env.max_steps": length, "agent.frame": 30}
        assert train("reinforce", "toy:Plain", length, settings, out=None).episodes == 1
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(27_000) < 1.3 * peak(5_400)


def test_reinforce_has_the_studys_network():
    arena.run("reinforce", "atari:Pong", steps=1, out=RUN)
    shapes = {name: each.shape for name, each in weights().items() if each.ndim == 2}
    assert sorted(shapes.values()) == [(1, 200), (6, 200), (200, 2 * 60 * 60)]


@pytest.fixture
def a3c(start):
    child = start("run", "--agent", "a3c", "--env", "gym:CartPole-v1", "--out", RUN)
    wait_for(lambda: (RUN / "config.toml").exists() and rows(RUN, "metrics"), child)
    return child, psutil.Process(child.pid).children()


def test_a3cs_workers_all_update_the_weights_that_it_saves(a3c):
    child, workers = a3c
    assert len(workers) >= 2
    child.send_signal(signal.SIGINT)
    assert child.wait(timeout=60) == 128 + signal.SIGINT
    state = load_file(next(RUN.rglob("state-*")))
    steps_each = 8 * 16 // len(workers)
    # A worker that is alone could have made only its share of them.
    assert state["optimiser.updates"] > 0.8 * manifest(RUN)["tally"]["steps"] / steps_each
    assert np.any(weights()["actor.bias"])
    assert not any(worker.is_running() for worker in workers)


def test_a_dead_a3c_worker_ends_the_run(a3c):
    child, workers = a3c
    workers[0].kill()
    assert (
        "Error: A worker of the agent died, with signal SIGKILL" in child.communicate(timeout=60)[1]
    )
    assert not any(worker.is_running() for worker in workers)


def test_no_a3c_worker_outlives_a_killed_parent(a3c):
    child, workers = a3c
    child.kill()
    assert "Traceback" not in child.communicate(timeout=60)[1]
    _, left = psutil.wait_procs(workers, timeout=5)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)


@pytest.mark.slow
def test_a_hung_a3c_worker_ends_the_run_while_the_others_are_busy(a3c):
    child, workers = a3c
    workers[0].suspend()
    assert "A worker of the agent hung for 30 seconds" in child.communicate(timeout=45)[1]
    assert not any(worker.is_running() for worker in workers)

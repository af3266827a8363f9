"""Real runs on the real emulator, stopped in every way, and resumed."""

import json
import resource
import signal
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from safetensors.numpy import load_file

import arena
from arena_dqn.agent import DQN
from support import TINY_DQN, flags, manifest, process, rows, wait_for

RUN = Path("my run")
SETTINGS = TINY_DQN | {
    "agent.replay": 50_000,
    "agent.epsilon_steps": 100_000,
    "agent.epsilon": 0,
    "env.count": 2,
    "env.max_steps": 25,
}
TRAIN = ["run", "--agent", "dqn", "--env", "atari:Pong", *flags(SETTINGS), "--device", "cpu"]
TRAIN += ["--out", RUN, "--json"]

# The real command, which dies just before it renames a file into place.
DIE_IN_A_SAVE = """
import os, signal, sys
from arena.cli import main
name = sys.argv.pop(1)
def watch(event, arguments):
    if event == "os.rename" and os.path.basename(arguments[1]).startswith(name):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
main()
"""


@pytest.fixture
def resumes_intact(monkeypatch):
    def check():
        saved = manifest(RUN)
        steps, updates = saved["tally"]["steps"], saved["values"]["updates"]
        state = load_file(RUN / "checkpoints" / saved["state"]["name"])
        kept = rows(RUN)[: saved["tally"]["episodes"]]
        assert updates == (steps - 100) // 16 > 0
        train = DQN.train

        def inspect_then_train(agent):
            for name, tensor in agent.learner.tensors().items():
                assert np.array_equal(tensor, state[name]), name
            assert state["others.count.0"] == state["early.count"] == updates
            assert state["early.momentum.0"].any()
            assert agent.explorer.random.bit_generator.state == saved["values"]["explorer"]
            assert agent.epsilon == pytest.approx(1 - steps / 100_000)
            taken = agent.replay.records[:, 2] > 0
            assert taken.sum() == steps
            # Pong's court is evenly lit, so a frame that wasn't restored would stand out.
            assert (agent.replay.frames[taken][:, 8, 6].float().median()) == 87
            monkeypatch.setattr(DQN, "train", train)
            return train(agent)

        monkeypatch.setattr(DQN, "train", inspect_then_train)
        result = arena.resume(RUN, steps=steps + 160)
        assert DQN.train is train
        assert result.steps == steps + 160
        assert manifest(RUN)["values"]["updates"] == updates + 10
        assert float(rows(RUN, "metrics")[-1]["epsilon"]) == pytest.approx(1 - result.steps / 1e5)
        assert rows(RUN)[: len(kept)] == kept
        assert len(rows(RUN)) == result.episodes > len(kept)
        for table in ("episodes", "metrics"):
            logged = [int(row["step"]) for row in rows(RUN, table)]
            assert logged == sorted(logged)
        assert not list(RUN.rglob("*.partial"))
        assert len(list(RUN.rglob("policy-*"))) == 1

    return check


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_run(start, resumes_intact, number):
    child = start(*TRAIN)
    wait_for(lambda: (RUN / "config.toml").exists() and len(rows(RUN)) > 10, child)
    with pytest.raises(arena.UsageError, match="Another process"):
        arena.resume(RUN)
    assert not psutil.Process(child.pid).children()
    child.send_signal(number)
    child.send_signal(number)
    out, err = child.communicate(timeout=60)
    assert child.returncode == 128 + number
    assert err.endswith("arena resume 'my run'\n")
    result = json.loads(out)
    assert (result["stopped"], result["steps"]) == ("signal", manifest(RUN)["tally"]["steps"])
    resumes_intact()


@pytest.mark.parametrize("file", ["chunk", "state", "latest.json"])
def test_sigkill_in_the_middle_of_a_save(start, resumes_intact, file):
    arena.run("dqn", "atari:Pong", settings=SETTINGS, steps=400, out=RUN, device="cpu")
    command = [sys.executable, "-c", DIE_IN_A_SAVE, file]
    assert start("resume", RUN, "--steps", 800, command=command).wait() == -signal.SIGKILL
    assert list(RUN.rglob(f"{file}*.partial"))
    assert int(rows(RUN)[-1]["step"]) > manifest(RUN)["tally"]["steps"] == 400
    resumes_intact()


def test_sigkill_between_periodic_checkpoints(start, resumes_intact):
    child = start(*TRAIN, "--checkpoint-seconds", 1)
    wait_for(
        lambda: (RUN / "config.toml").exists() and manifest(RUN)["tally"]["steps"] > 200, child
    )
    assert arena.evaluate(RUN, episodes=1).truncated == 1
    child.kill()
    child.wait()
    resumes_intact()


def test_a_full_disk_keeps_the_last_checkpoint(resumes_intact):
    arena.run("dqn", "atari:Pong", settings=SETTINGS, steps=400, out=RUN, device="cpu")
    failed = process(
        *("resume", RUN, "--steps", 800),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert failed.returncode == 1
    assert "Error: Can't write my run/checkpoints/state-" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert manifest(RUN)["tally"]["steps"] == 400
    resumes_intact()

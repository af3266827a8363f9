from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete
from safetensors.numpy import load_file

import arena
from arena.contracts import Spaces
from arena.runs.config import Config
from arena.runs.layers import Layer
from arena_dqn.horizon import fitting_gamma
from arena_dqn.learner import falling_pace
from arena_dqn.losses import huber_loss
from arena_dqn.network import QNetwork
from arena_dqn.replay import Sample
from arena_torch.returns import n_step_return
from support import TINY_DQN, manifest, rows


def test_the_defaults_solve_a_tiny_pixel_game(device):
    settings = {"agent.epsilon_steps": 4000, "agent.learning_starts": 500}
    arena.run("dqn", "toy:Catch", steps=12_000, settings=settings, out="run", device=device)
    assert arena.evaluate("run", episodes=200, device="cpu").mean > 0.95  # Random play gets -0.6.


@pytest.mark.parametrize("preset", ["nature", "dueling"])
def test_a_presets_rules_solve_it_too(device, preset):
    quicker = {"agent.epsilon_steps": 3000, "agent.target_every": 50, "agent.learning_rate": 2e-3}
    settings = TINY_DQN | quicker | {"agent.eval_epsilon": 0}
    arena.run(
        "dqn", "toy:Catch", preset=preset, steps=10_000, settings=settings, out="run", device=device
    )
    assert arena.evaluate("run", episodes=200).mean > 0.9


@pytest.mark.parametrize(
    ("double", "gap", "loss"),
    [
        (False, 0, (1 + 6 / 2 - 1) - 0.5),
        (True, 0, (1 + 1 / 2 - 1) ** 2 / 2),
        (False, 0.5, (1 + 6 / 2 - (3 - 1) / 2 - 1) - 0.5),
    ],
)
def test_the_loss_on_paper(double, gap, loss):
    def online(state):
        return torch.tensor([{"now": [3.0, 1.0], "next": [9.0, 0.0]}[state]] * 2)

    def target(state):
        return torch.tensor([{"next": [1.0, 6.0]}[state]] * 2)

    both = torch.ones(2)
    sample = Sample("now", both.long(), both, both / 2, "next", weights=torch.tensor([1.0, 0.0]))
    fit = huber_loss(online, target, sample, double=double, action_gap=gap)
    assert (fit.losses.tolist(), fit.best.tolist()) == ([loss] * 2, [3] * 2)


def test_the_nature_preset_has_the_papers_network():
    flags = Layer.of_flags(None, agent="dqn", env="toy:Catch", preset="nature")
    config = Config.resolve(Layer(), flags)
    view = config.agent_class.view(config.agent_settings)
    assert (view.size, view.stack, view.colour) == ((84, 84), 4, False)
    spaces = Spaces(Box(0, 255, (4, 84, 84), np.uint8), Discrete(6), ())
    weights = QNetwork(config.agent_settings, spaces, 0).parameters()
    assert [tuple(each.shape) for each in weights if each.ndim > 1] == [
        *[(32, 4, 8, 8), (64, 32, 4, 4), (64, 64, 3, 3)],
        *[(512, 3136), (6, 512)],
    ]


@pytest.mark.parametrize("preset", ["nature", "double", "dueling"])
def test_a_preset_learns_on_the_emulator_and_resumes(device, preset):
    settings = {"agent.replay": 500, "agent.learning_starts": 20, "env.count": 2}
    arena.run(
        "dqn", "atari:Pong", preset=preset, settings=settings, steps=40, out="run", device=device
    )
    arena.resume("run", steps=60, device="cpu")
    assert manifest(Path("run"))["values"]["updates"] == 10


def test_adam_takes_over_from_shampoo_across_a_resume(device):
    settings = TINY_DQN | {"agent.whitened_updates": 20, "env.count": 16}
    arena.run("dqn", "toy:Catch", steps=272, settings=settings, out="run", device=device)
    arena.resume("run", steps=592)
    [file] = Path("run").rglob("state-*")
    state = load_file(file)
    assert [state[name] for name in ("early.count", "late.count.0", "others.count.0")] == [
        20,
        10,
        30,
    ]


@pytest.mark.parametrize(("given", "lengths"), [({}, [5, 5, 5, 3]), ({"agent.n_step": 7}, [7] * 4)])
def test_returns_shorten_unless_a_length_is_given(monkeypatch, given, lengths):
    monkeypatch.setattr("arena_dqn.horizon.EARLY_UPDATES", 2)
    with mock.patch("arena_dqn.replay.n_step_return", wraps=n_step_return) as summed:
        arena.run("dqn", "toy:Catch", steps=160, settings=TINY_DQN | given, device="cpu")
    # The first sample is for the mean frame.
    assert [call.args[0].shape[1] for call in summed.call_args_list] == lengths


def test_colour_frames_work():
    result = arena.run("dqn", "toy:Catch", steps=320, settings=TINY_DQN | {"agent.colour": True})
    assert manifest(result.run)["spaces"]["observations"] == "(4, 12, 12, 3) of uint8"
    assert arena.resume(result.run, steps=640).steps == 640


def test_the_same_seed_gives_the_same_weights_whenever_it_saves():
    def checksum(**options):
        settings = TINY_DQN | {"env.count": 2}
        result = arena.run(
            "dqn", "atari:Pong", settings=settings, steps=600, device="cpu", **options
        )
        return manifest(result.run)["state"]["crc32"]

    assert checksum(seed=1) == checksum(seed=1, checkpoint_seconds=0) != checksum(seed=2)


def test_divergence_ends_the_run_with_its_cause():
    with pytest.raises(arena.ArenaError, match="NaN or infinite"):
        arena.run("dqn", "toy:Catch", settings=TINY_DQN | {"agent.learning_rate": 1e30})


def state_after(steps, device="cpu", **own):
    settings = TINY_DQN | {f"agent.{key}": value for key, value in own.items()}
    run = arena.run("dqn", "toy:Catch", steps=steps, settings=settings, device=device, seed=0).run
    return load_file(next(run.rglob("state-*")))


@pytest.mark.parametrize(("updates", "pace"), [(0, 1), (8000, 1), (16_000, 0.5), (10**6, 0.2)])
def test_the_pace_falls_to_its_least(updates, pace):
    assert falling_pace(updates, least=0.2) == pace


def test_the_pace_multiplies_three_settings(monkeypatch, device):
    halved = state_after(240, device, learning_rate=0.005, weight_decay=1, target_rate=0.1)
    monkeypatch.setattr("arena_dqn.learner.falling_pace", lambda *_: 0.5)
    paced = state_after(240, device, learning_rate=0.01, weight_decay=2, target_rate=0.2)
    for name in ("online.encoder.dense.weight", "online.head.weight", "target.head.weight"):
        assert paced[name] == pytest.approx(halved[name], abs=1e-4)


@pytest.mark.parametrize("normalise", [True, False])
def test_the_layers_that_see_centred_frames_learn_no_biases(normalise):
    state = state_after(240, normalise=normalise)
    layers = "encoder.convolutions.0", "encoder.dense", "head"
    learnt = [state[f"online.{each}.bias"].any() for each in layers]
    assert learnt == [not normalise, not normalise, True]


def test_weight_decay_shrinks_the_matrices_alone():
    # These steps allow one update.
    plain, decayed = (state_after(128, weight_decay=decay, noisy=0.1) for decay in (0, 100))
    shrunk = {name for name in plain if not np.array_equal(plain[name], decayed[name])}
    layers = "encoder.convolutions.0", "encoder.dense", "head"
    assert shrunk == {f"{net}.{each}.weight" for each in layers for net in ("online", "target")}
    assert decayed["online.head.weight"] == pytest.approx(0.9 * plain["online.head.weight"])


@pytest.mark.parametrize(
    ("rewards", "gamma"),
    [
        ([0] * 49 + [1], 0.99),
        ([1] * 50, 0.99),
        ([-0.1, -0.1, -0.1, -0.1, 3], 0.98),
        (range(50), 0.95),
    ],
)
def test_the_discount_looks_ten_rewards_ahead_within_its_limits(rewards, gamma):
    assert fitting_gamma(np.array(rewards), steps=10**8) == pytest.approx(gamma)


def test_a_long_horizon_waits_for_data():
    found = [fitting_gamma(np.eye(20)[0], steps) for steps in (0, 1_000_000, 1_500_000, 3_000_000)]
    assert found == pytest.approx([0.97, 0.97, 0.98, 0.99])


def test_the_next_reward_is_in_sight_from_the_start():
    found = [fitting_gamma(np.eye(gap)[0], steps=0) for gap in (50, 100, 500)]
    assert found == pytest.approx([0.98, 0.99, 0.99])


@pytest.mark.parametrize(("given", "gamma"), [({}, 0.95), ({"agent.gamma": 0.9}, 0.9)])
def test_a_discount_is_fitted_only_if_none_is_given_and_survives_a_resume(given, gamma):
    idle = {"agent.learning_starts": 10**6, "env.count": 64}
    settings = TINY_DQN | idle | given
    arena.run("dqn", "toy:Count", reward="clock", settings=settings, steps=16_000, out="run")
    arena.resume("run", steps=16_064)
    assert float(rows(Path("run"), "metrics")[-1]["gamma"]) == gamma

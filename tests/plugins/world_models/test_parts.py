"""World Models' networks, data and search, each on its own."""

import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete
from hypothesis import given
from hypothesis import strategies as st
from torch import distributions

from arena.contracts import Spaces
from arena.runs.checkpoints import Shelf
from arena.settings import build, by_section
from arena_world_models import reels
from arena_world_models.model.controller import Actions
from arena_world_models.model.foresight import HINDSIGHT
from arena_world_models.model.memory import State
from arena_world_models.model.mixture import Mixture
from arena_world_models.model.vision import Vision, divergence
from arena_world_models.model.whole import WorldModel
from arena_world_models.passages import stretches
from arena_world_models.search import strategy
from arena_world_models.search.basis import principal_basis, telling_basis
from arena_world_models.search.dreams import dream
from arena_world_models.settings import PRESETS, Settings
from arena_world_models.stages.memory import lambda_returns
from arena_world_models.stages.stage import count_rounds

CAR = Box(np.float32([-1, 0, 0]), np.float32([1, 1, 1]))


def settings(preset="tiny", **changes):
    return build(Settings, "agent", by_section(PRESETS[preset])["agent"], changes)


def spaces(action):
    return Spaces(Box(0, 255, (1, 16, 16, 3), np.uint8), action, ("NOOP",))


def size(module):
    return sum(each.numel() for each in module.parameters())


def test_the_mixtures_likelihood_is_torchs():
    random = torch.Generator().manual_seed(0)
    mixture, latents = (
        Mixture(*torch.randn(3, 7, 5, 4, generator=random)),
        torch.randn(7, 4, generator=random) * 30,
    )
    theirs = distributions.MixtureSameFamily(
        distributions.Categorical(logits=mixture.logits.mT),
        distributions.Normal(mixture.means.mT, mixture.spreads.mT),
    )
    torch.testing.assert_close(mixture.log_likelihood(latents), theirs.log_prob(latents))
    torch.testing.assert_close(mixture.mean, theirs.mean)


def test_the_likelihood_is_bounded_however_sure_the_mixture_is():
    sure = Mixture(torch.zeros(5, 1), torch.zeros(5, 1), torch.full((5, 1), -1e9))
    assert sure.log_likelihood(torch.zeros(1)).item() == pytest.approx(
        -math.log(0.01 * math.sqrt(2 * math.pi))
    )
    assert sure.log_likelihood(torch.full((1,), 100)).isfinite()


@pytest.mark.parametrize(
    ("temperature", "share", "spread"), [(1, 0.8, 0.1), (2, 2 / 3, 0.1414), (0.01, 1, 0.01)]
)
def test_temperature_evens_out_the_choice_and_widens_each_gaussian(temperature, share, spread):
    values = torch.tensor([[math.log(4), 0], [5, -5], [math.log(0.09)] * 2])
    mixture, random = (
        Mixture(*values[:, None, :, None].expand(3, 20_000, 2, 1)),
        np.random.default_rng(0),
    )
    noise = (
        torch.tensor(random.gumbel(size=(20_000, 2, 1))),
        torch.tensor(random.normal(size=(20_000, 1))),
    )
    samples = mixture.sample(temperature, *noise)
    assert (samples > 0).float().mean() == pytest.approx(share, abs=0.01)
    assert samples[samples > 0].std() == pytest.approx(spread, rel=0.03)


def test_the_divergence_is_torchs():
    means, log_spreads = torch.tensor([0.0, 2, -1]), torch.tensor([0.0, -3, 1])
    theirs = distributions.kl_divergence(
        distributions.Normal(means, log_spreads.exp()), distributions.Normal(0, 1)
    )
    torch.testing.assert_close(divergence(means, log_spreads), theirs)


def sizes_as_published(model):
    """Without foresight, the outlook and the second bias that torch's LSTM has."""
    vision, memory = model.vision, model.memory
    extra = size(memory.returns) + memory.lstm.bias_hh_l0.numel()
    return size(vision) - size(vision.foresight), size(memory) - extra


def test_car_racing_has_the_published_sizes():
    model = WorldModel(settings("car-racing"), spaces(CAR))
    vision, memory = sizes_as_published(model)
    assert (vision, memory - size(model.memory.outcome)) == (4_348_547, 422_368)
    assert model.controller.numel() == 867


def test_doom_has_the_published_sizes():
    # The paper's memory reads one action and a restart flag, and forecasts game over but no reward.
    model = WorldModel(settings("doom"), spaces(Discrete(2)))
    vision, memory = sizes_as_published(model)
    assert (vision, memory - 513) == (4_446_915, 1_678_785)
    assert model.settings.features == 1_088


def test_sonic_has_the_studys_sizes():
    model = WorldModel(settings("sonic"), spaces(Discrete(8)))
    assert model.vision.posterior.weight.shape == (2 * 128, 5 * 8 * 256)
    assert model.vision.decoder[0].in_channels == 256
    assert (model.memory.lstm.hidden_size, model.controller.numel()) == (1024, 9_224)


@given(st.integers(8, 40), st.integers(8, 40))
def test_vision_draws_a_frame_of_any_size(height, width):
    layers = {"encoder": "4@3/2,4@2/2", "decoder": "4@5/2,3@3/3"}
    vision = Vision(settings(frame=(height, width), **layers), actions=2)
    frames = torch.zeros(2, height, width, 3, dtype=torch.uint8)
    assert vision.decode(vision.encode(frames)[0]).shape == frames.shape


def test_a_step_of_the_memory_is_a_step_of_its_sequence():
    memory = WorldModel(settings(), spaces(Discrete(3))).memory
    latents, actions, state = torch.randn(6, 2, 8), torch.randn(5, 2, 3), memory.blank(2)
    _, outlook, whole = memory(latents, actions, state)
    for time, codes in enumerate(actions):
        torch.testing.assert_close(
            memory.outlook(latents[time], state.h).values, outlook.values[time]
        )
        state = memory.step(latents[time], codes, state)
    torch.testing.assert_close(tuple(state), tuple(whole))


def test_foresight_knows_of_no_action_that_is_yet_to_be_taken():
    foresight = WorldModel(settings(), spaces(Discrete(3))).vision.foresight
    latents, actions = torch.ones(1, 8), torch.zeros(HINDSIGHT + 4, 1, 3)
    before = foresight(latents, actions).rewards
    actions[HINDSIGHT + 2] = 1
    assert (foresight(latents, actions).rewards != before)[:, 0].tolist() == [0, 0, 1, 1]


def test_the_rows_around_a_frame_stay_in_its_game():
    first = np.array([1, 0, 0, 1, 0], bool)
    rows, inside = reels.around(first, np.array([0, 2, 4]), before=1, after=2)
    assert np.where(inside, rows, -1).T.tolist() == [[-1, 0, 1], [1, 2, -1], [3, 4, -1]]


@given(st.lists(st.booleans(), min_size=1, max_size=12), st.integers(0, 4), st.integers(1, 4))
def test_the_rows_around_any_frame_stay_in_its_game(first, before, after):
    games = dict(enumerate(np.cumsum(first)))
    rows, inside = reels.around(np.array(first), np.arange(len(first)), before, after)
    assert np.where(inside, rows, -1).T.tolist() == [
        [near if games.get(near) == game else -1 for near in range(row - before, row + after)]
        for row, game in games.items()
    ]


def test_returns_stop_at_game_over_and_go_on_where_a_recording_stops():
    # Two lanes of three steps. The first ends in game over, and the second is only cut short.
    returns = lambda_returns(
        rewards=torch.tensor([[1.0, 1], [2, 2], [0, 0]]),
        best=torch.tensor([[4.0, 4], [8, 8], [99, 99], [99, 99]]),
        over=torch.tensor([[0.0, 0], [1, 0], [0, 0]]),
        goes_on=torch.tensor([[1, 1], [0, 0], [0, 0]]).bool(),
        gamma=0.5,
    )
    last = np.array([2, 2 + 0.5 * 8])
    np.testing.assert_allclose(returns[:2], [1 + 0.5 * (0.8 * last + 0.2 * 8), last], rtol=1e-6)


def test_continuous_actions_are_centred_on_idle_and_stay_in_range():
    actions = Actions(spaces(CAR))
    played = actions.decode(actions.choose(torch.tensor([[0.0, 0, 0], [-99, -99, 99]])))
    assert played.tolist() == [[0, 0, 0], [-1, 0, 1]]
    wide = Actions(spaces(Box(2, 6, (1,))))
    assert wide.decode(wide.encode(np.float32([[2], [5]]))).tolist() == [[2], [5]]


def test_a_dreams_return_is_weighed_by_the_chance_of_lasting():
    model = WorldModel(settings(dream_steps=3, gamma=0.5), spaces(Discrete(3)))
    weights = {f"memory.{name}": each.numpy() for name, each in model.memory.state_dict().items()}
    weights["memory.outcome.weight"][:], weights["memory.outcome.bias"][:] = 0, (2, 4)  # Even odds.
    weights["memory.returns.weight"][:], weights["memory.returns.bias"][:] = 0, (1, 0, 3, -5)
    starts = [each.numpy() for each in (torch.zeros(4, 8), *State(*torch.zeros(2, 4, 32)))]
    fitness = dream(
        model.settings, spaces(Discrete(3)), weights, starts, 0, [model.controller[None].numpy()]
    )
    assert fitness.tolist() == [2 * (1 + 1 / 4 + 1 / 16) + 4 * (1 + 3) / 64]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6), st.integers(1, 5))
def test_a_lane_walks_whole_games_and_never_crosses_into_another(lengths, length):
    first = np.concatenate([np.arange(each) == 0 for each in lengths])
    games, walked = np.cumsum(first), []
    for rows, inside, fresh in itertools.islice(
        stretches(first, 1, length, np.random.default_rng(0)), 30
    ):
        if fresh[0] and walked:
            assert walked == np.flatnonzero(games == games[walked[0]]).tolist()
            walked = []
        assert len(set(games[rows[:, 0]])) == 1
        walked += rows[:-1][inside[:-1]].tolist()


def test_a_data_set_is_read_a_window_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(reels, "WINDOW_BYTES", 30 * 12)
    data = reels.Reels(Shelf(tmp_path), {"frames": (2, 2, 3)})
    for shade in range(40):
        data.all.append(
            data.write_rows(
                [reels.Row(np.full((2, 2, 3), shade, np.uint8), shade, 0.0, False, False)] * 10
            )
        )
    seen = set()
    for window, rows in itertools.islice(data.windows(np.random.default_rng(0)), 100):
        assert (rows, len(window["frames"])) == (10, 30)
        assert (window["frames"][:, 0, 0, 0] == window["actions"]).all()
        assert np.flatnonzero(window["first"]).tolist() == [0, 10, 20]
        seen.update(window["actions"].tolist())
    assert set(range(40)) - seen == {0, 16, 32}  # Those that are held out.


@given(st.integers(0, 70))
def test_taking_the_newest_reels_first_holds_out_the_same_ones(count):
    data, turned = (reels.Reels(None, {"frames": (2, 2, 3)}) for _ in range(2))
    data.all = list(range(count))
    turned.all = data.newest_first
    assert (turned.held_out, turned.training) == (data.held_out[::-1], data.training[::-1])


def test_the_telling_directions_find_a_preference_that_hardly_moves_the_inputs():
    inputs = torch.randn(2000, 10, generator=torch.Generator().manual_seed(0))
    inputs[:, 3] *= 0.1
    preferences = inputs[:, 3, None] * torch.tensor([1.0, -1, 0])
    (row,) = telling_basis(inputs, preferences, 1)
    torch.testing.assert_close(row.abs(), 10 * torch.eye(10)[3], atol=0.3, rtol=0)
    assert not telling_basis(inputs, 0 * preferences, 2).any()


def test_the_basis_gives_outputs_of_one_scale_whatever_the_inputs():
    random = torch.Generator().manual_seed(0)
    inputs = 50 + torch.randn(2000, 3, generator=random) @ torch.randn(3, 10, generator=random) * 20
    inputs = torch.cat([inputs, torch.ones(2000, 1)], 1)
    outputs = inputs @ principal_basis(inputs, 4)[:-1].T
    assert outputs.mean(0).abs().max() < 1e-3
    assert 0.6 < outputs.var(0).sum() < 1


def test_a_search_that_is_rebuilt_each_generation_is_cmas_own():
    ours, random = strategy.Strategy(20, 0.5), np.random.default_rng(0)
    theirs = strategy.new_search(np.zeros(20), 0.5, np.ones(20), 16, np.random.default_rng(0))

    def fitness(points):
        return -(np.square(np.asarray(points) - 1) * np.arange(1, 21)).sum(1)

    for _ in range(100):
        ours.tell(fitness(ours.ask(16, random).numpy()))
        theirs.tell(points := theirs.ask(), (-fitness(points)).tolist())
    np.testing.assert_allclose(ours.mean, theirs.mean, atol=1e-9)
    np.testing.assert_allclose(ours.mean, 1, atol=0.01)


def test_a_stall_is_told_from_progress():
    def history(means, ranges):
        return np.stack(np.broadcast_arrays(means, ranges), 1)

    assert strategy.stall(history(np.arange(80), 1)) is None
    assert strategy.stall(history(np.zeros(79), 1)) is None
    assert "averaged 0" in strategy.stall(history(np.zeros(80), 1))
    assert "tied" in strategy.stall(history(np.arange(5), 0))
    assert strategy.stall(history(np.zeros(80), 1), may_level_off=True) is None
    assert "tied" in strategy.stall(history(np.zeros(80), 0), may_level_off=True)


@pytest.mark.parametrize(
    ("changes", "minutes", "steps", "rounds"),
    [
        ({}, 0.1, math.inf, 1),
        ({}, 90, math.inf, 9),
        ({}, math.inf, 1_600_000, 8),
        ({}, math.inf, 10**12, 1000),
        ({"rounds": 2}, 90, math.inf, 2),
        ({"evolve_in": "game"}, 90, math.inf, 1),
        ({"collect_steps": 0}, 90, math.inf, 1),
    ],
)
def test_the_rounds_follow_the_budget(changes, minutes, steps, rounds):
    context = SimpleNamespace(max_seconds=60 * minutes, max_steps=steps)
    assert count_rounds(Settings(**changes), context) == rounds

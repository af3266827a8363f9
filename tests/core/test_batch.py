import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.contracts import View
from arena.games.batch import GameBatch
from arena.games.frames import fit
from arena.games.task import Task

GREY = View(size=(1, 1), colour=False, stack=3)


def play(actions, env="toy:Count/A", shapers=(), count=1, **settings):
    task = Task.resolve(env, None, shapers, {"env": settings})
    games = []
    batch = GameBatch(task, GREY, np.arange(count), 1, lambda _, done: games.extend(done))
    batch.reset()
    steps = []
    for action in actions:
        batch.send(np.full(count, action))
        steps.append(batch.recv())
    return steps, games


def stacks(steps, field):
    return [getattr(step, field).ravel().tolist() for step in steps]


def test_a_game_restarts_in_the_same_step_and_hands_over_its_last_frame():
    steps, _ = play([0] * 5)
    assert stacks(steps, "observations") == [[0, 0, 1], [0, 1, 2], [1, 2, 3], [0, 0, 0], [0, 0, 1]]
    assert stacks(steps, "final_observations")[3] == [2, 3, 4]
    assert [step.variables["time"][0] for step in steps] == [1, 2, 3, 4, 1]
    assert [step.life_lost[0] for step in steps] == [False, True, False, True, False]


@pytest.mark.parametrize(("limit", "length", "truncated"), [(3, 3, True), (4, 4, False)])
def test_a_time_limit_is_not_game_over(limit, length, truncated):
    steps, [game] = play([1] * length, max_steps=limit)
    assert (steps[-1].truncated[0], steps[-1].terminated[0]) == (truncated, not truncated)
    assert (game.length, game.truncated) == (length, truncated)
    assert game.outcome == (None if truncated else 1)


@pytest.mark.parametrize(
    ("shapers", "shaped"),
    [
        ((), 20),
        (("clip", "scale"), 0.02),
        (("scale", "clip"), 0.2),
        (("scale", "scale"), 0.002),
        (("clock",), 1 + 2 + 3 + 4),
        (("vandal",), 4 * 999),
    ],
)
def test_shapers_chain_in_order_and_never_touch_the_score(shapers, shaped):
    _, games = play([1, 0, 1, 0] * 2, shapers=shapers)
    assert [(game.score, game.outcome) for game in games] == [(20, -1)] * 2
    assert [game.shaped_return for game in games] == pytest.approx([shaped] * 2)


def test_a_shaper_with_the_wrong_shape_is_named():
    with pytest.raises(arena.ArenaError, match=r"lump.* must return 2 finite rewards"):
        play([0], shapers=["lump"], count=2)


def test_skipped_frames_add_up_their_rewards():
    steps, [game] = play([1, 1], skip=3)
    assert [step.rewards[0] for step in steps] == [30, 10]
    assert game.length == 2


def test_sticky_actions_repeat_the_last_one():
    _, games = play([1, 0, 0, 0] * 400, sticky=0.5)
    # The first action lasts 1 + 1/2 + 1/4 + 1/8 frames on average.
    assert np.mean([game.score for game in games]) == pytest.approx(18.75, abs=1.5)


def test_blank_frames_show_nothing():
    steps, _ = play([0] * 5, env="toy:Count/B", blank=True)
    assert not any(step.observations.any() or step.final_observations.any() for step in steps)


def test_a_sets_levels_are_dealt_evenly():
    steps, games = play([0] * 8, env="toy:count", count=3)
    assert sorted(game.level for game in games) == list("AAABBB")
    assert steps[0].observations[:, -1].ravel().tolist() == [1, 101, 1]


def test_no_emulator_keeps_one_level_for_good():
    _, games = play([0] * 8, env="toy:count", count=2)
    assert [(game.slot, game.level) for game in games] == [(0, "A"), (1, "B"), (0, "B"), (1, "A")]


def test_shrinking_averages_over_areas():
    picture = np.array([0, 90, 180], np.uint8).reshape(1, 1, 3, 1).repeat(3, axis=3)
    assert fit(picture, View((1, 2), colour=False)).tolist() == [[[30, 150]]]


@given(st.tuples(*[st.integers(1, 20)] * 4), st.booleans())
def test_shrinking_keeps_the_mean_brightness(sizes, colour):
    grey = np.random.default_rng(sizes).integers(256, size=(2, *sizes[:2], 1), dtype=np.uint8)
    frames = fit(grey.repeat(3, axis=3), View(sizes[2:], colour))
    assert frames.shape == (2, *sizes[2:], 3)[: 3 + colour]
    assert frames.mean() == pytest.approx(grey.mean(), abs=0.51)


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped version")
@pytest.mark.parametrize(
    "env",
    [
        "toy:Catch",
        "toy:Count",
        "toy:Lottery",
        "atari:Breakout",
        "snes:Dojo",
        "genesis:Dash",
        "gym:CartPole-v1",
    ],
)
def test_make_passes_gymnasiums_checker(env):
    with arena.make(env) as game:
        check_env(game, skip_render_check=True)


def test_make_gives_the_games_own_points_variables_and_limit():
    game = arena.make("toy:Count", settings={"env.max_steps": 2}, render_mode="rgb_array")
    with pytest.raises(gymnasium.error.ResetNeeded):
        game.step(0)
    game.reset(options={"level": "b"})
    with pytest.raises(ValueError, match="-1"):
        game.step(-1)
    game.step(0)
    assert game.step(1)[1:] == (10, False, True, {"time": 2, "lives": 1})
    assert (game.render() == 102).all()

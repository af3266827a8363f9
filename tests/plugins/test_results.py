import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena_results.comparing import differing, labels, references
from arena_results.statistics import bootstrap, human_normalised, interquartile_mean, mean


@pytest.mark.parametrize(
    ("values", "expected"),
    [([7], 7), ([1, 2, 9], 4), ([100, 2, 4, -50], 3), ([8, 1, 7, 2, 6, 3, 1000, 4], 5)],
)
def test_the_interquartile_mean(values, expected):
    assert interquartile_mean(values) == expected


def test_the_bootstraps_ends_are_those_of_its_exact_distribution():
    # Six draws from one 6 and five 0s have k sixes, binomially: P(k = 0) is 0.33, P(k <= 2) is
    # 0.94 and P(k <= 3) is 0.99. Their mean is k.
    assert bootstrap(mean, [[6, 0, 0, 0, 0, 0]]).tolist() == [0, 3]


def test_each_game_is_resampled_on_its_own():
    # Pooled, the mean could be anything from 0 to 10. Each game always gives two of the four.
    assert bootstrap(mean, [[0, 0], [10, 10]]).tolist() == [5, 5]
    assert bootstrap(mean, [[0, 2], [10, 10]]).tolist() == [5, 6]


def test_a_single_seed_gets_no_interval():
    assert bootstrap(interquartile_mean, [[3.0]]) is None
    assert bootstrap(interquartile_mean, [[1, 2, 3], [4]]) is None


@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=12))
def test_an_interval_lies_within_the_scores(scores):
    low, high = bootstrap(interquartile_mean, [scores])
    assert min(scores) <= low <= high <= max(scores)


def test_atari_scores_are_normalised_between_random_and_human():
    np.testing.assert_allclose(
        human_normalised([-20.7, 14.6, 21], references("atari:Pong")), [0, 1, 41.7 / 35.3]
    )
    assert human_normalised([1], references("toy:Catch")) is None
    assert references("absent:Game") == {}


def test_all_57_reference_games_exist():
    from arena_atari.backend import _REFERENCES

    assert len(_REFERENCES.keys() & set(arena.backend("atari").games())) == 57


def test_a_label_has_only_what_tells_a_run_apart():
    dqn = {"agent": "dqn", "env": "a", "agent.rate": 0.1, "agent.units": 8}
    configs = [
        dqn,
        dqn | {"seed": 1, "env": "b"},
        dqn | {"agent.rate": 1.0},
        dqn | {"preset": "big", "agent.units": 9},
        {"agent": "ppo", "agent.clip": 1},
    ]
    assert labels(configs) == ["dqn rate=0.1"] * 2 + [
        "dqn rate=1",
        "dqn preset=big",
        "ppo",
    ]
    assert set(differing(configs)) == {"agent", "env", "preset", "agent.rate", "agent.units"}

import numpy as np
import pytest

from arena_dqn.exploration import Explorer, falling_epsilon, falling_temperature


def test_epsilon_falls_in_a_line():
    found = [falling_epsilon(step, final=0.2, steps=100) for step in (0, 50, 100, 999)]
    assert found == pytest.approx([1, 0.6, 0.2, 0.2])


def test_the_temperature_falls_to_a_tenth():
    found = [falling_temperature(step, first=2) for step in (0, 80_000, 160_000, 10**7)]
    assert found == pytest.approx([2, 1, 0.2, 0.2])


@pytest.mark.parametrize(("max_hold", "repeats"), [(1, 0), (100, 0.73)])
def test_epsilon_is_the_share_of_random_steps_however_long_they_last(max_hold, repeats):
    explorer = Explorer(actions=10_000, max_hold=max_hold, seed=0)
    first_is_best = np.ones((100, 1))
    actions = np.array([explorer.choose(first_is_best, epsilon=0.1) for _ in range(5000)])
    random = actions > 0
    assert random.mean() == pytest.approx(0.1, abs=0.007)
    assert (actions[1:] == actions[:-1])[random[1:]].mean() == pytest.approx(repeats, abs=0.03)


@pytest.mark.parametrize(("temperature", "share"), [(0, 1), (0.5, 0.9), (1, 0.75)])
def test_actions_follow_the_softmax_of_their_values(temperature, share):
    explorer = Explorer(actions=2, max_hold=1, seed=0)
    actions = explorer.choose(np.log([[1, 3]] * 5000), epsilon=0, temperature=temperature)
    assert actions.mean() == pytest.approx(share, abs=0.02)

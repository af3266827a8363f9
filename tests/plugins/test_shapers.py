import math

import numpy as np
import pytest

import arena
from arena.contracts import Transition

STUDY = {"damage.taken": 0.1, "outcome.loss": -3}


def shaped(before, after, outcome=math.nan, reward=("damage", "outcome"), **settings):
    """Each state is (health, enemy's health)."""
    task = arena.Task.of("snes:Dojo", reward=reward, settings=settings)
    states = (
        dict(zip(("health", "enemy_health"), np.array([s]).T, strict=True)) for s in (before, after)
    )
    ended = np.array([not math.isnan(outcome)])
    values = [np.array([1200.0]), *states, ended, np.array([False]), np.array([outcome])]
    for shaper in task.make_shapers(1).values():
        values[0] = shaper.shape(Transition(*values))
    return pytest.approx(values[0].item())


def test_damage_weighs_dealt_and_taken_apart():
    assert shaped((100, 100), (70, 88)) == 12 * 0.1 - 30 * 0.01
    assert shaped((100, 100), (70, 88), **STUDY) == 12 * 0.1 - 30 * 0.1
    assert shaped((100, 100), (70, 88), reward=("damage", "outcome", "clip"), **STUDY) == -1


def test_a_refill_is_neither_reward_nor_penalty():
    assert shaped((40, 0), (161, 161)) == 0


@pytest.mark.parametrize(
    ("outcome", "margin", "bonus"),
    [
        (1, False, 5),
        (-1, False, -7),
        (0, False, -2),
        (1, True, 150),
        (-1, True, -210),
        (0, True, -2),
    ],
)
def test_outcome_adds_to_the_reward_before_it(outcome, margin, bonus):
    weights = {"outcome.win": 5, "outcome.loss": -7, "outcome.tie": -2, "outcome.margin": margin}
    assert shaped((10, 40), (10, 40), outcome, reward=["outcome"], **weights) == 1200 + bonus


def test_progress_pays_for_new_ground_only_and_starts_afresh():
    [shaper] = arena.Task.of("genesis:Dash").make_shapers(2).values()

    def step(*x):
        return shaper.shape(Transition(None, {}, {"x": np.array(x)}, None, None, None)).tolist()

    shaper.restart(np.array([True, True]), {"x": np.array([100, 100])})
    assert [step(300, 50), step(200, 100), step(400, 200)] == [[2, 0], [0, 0], [1, 1]]
    shaper.restart(np.array([True, False]), {"x": np.array([100, 0])})
    assert step(200, 200) == [1, 0]

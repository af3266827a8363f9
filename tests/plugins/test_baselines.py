from pathlib import Path

import pytest

import arena
from support import rows


def test_idle_loses_every_point_of_pong():
    arena.run("idle", "atari:Pong", steps=1, out="run", settings={"env.count": 2})
    assert arena.evaluate("run", episodes=2).scores == [-21, -21]


def test_idle_finds_the_action_that_presses_nothing():
    settings = {"actions.combos": "UP,", "env.count": 1, "env.max_steps": 400}
    result = arena.run("idle", "atari:Freeway", actions="pick", settings=settings, steps=400)
    assert result.score == 0
    with pytest.raises(arena.UsageError, match="presses nothing"):
        arena.run("idle", "atari:Freeway", actions="pick", settings={"actions.combos": "UP"})


@pytest.mark.parametrize("agent", ["idle", "random"])
def test_continuous_actions(agent):
    assert arena.run(agent, "toy:Lottery", steps=400).episodes > 0


def test_random_goes_on_from_its_random_state():
    arena.run("random", "toy:Count", steps=640, out="whole")
    arena.run("random", "toy:Count", steps=320, out="halves")
    arena.resume("halves", steps=640)
    whole, halves = ([float(r["score"]) for r in rows(Path(run))] for run in ("whole", "halves"))
    assert whole == halves
    assert sum(whole) / len(whole) == pytest.approx(20, abs=3)

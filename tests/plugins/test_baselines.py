from pathlib import Path

import numpy as np
import pytest

import arena
from arena.contracts import Spaces
from arena_baselines import jerk
from support import manifest, rows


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


def attempt(names, rewards, route=None, **settings):
    settings = jerk.Settings(**settings)
    runner = jerk.Runner(settings, Spaces(None, None, names), seed=0)
    game = jerk.Attempt(runner, settings, "", route and jerk.Route(np.array(route), 0))
    for reward in rewards:
        game.act()
        game.earn(reward)
    return [names[action] for action in game.taken], game.best_step


def test_jerk_replays_then_runs_right_and_backs_up_when_stuck():
    short = {"jump_chance": 0, "run_steps": 2, "back_steps": 1}
    moves, best_step = attempt(("B", "LEFT", "RIGHT"), [0, 1, 1, 0, 0, -1, 0], [0], **short)
    assert moves == ["B", *["RIGHT"] * 4, "LEFT", "RIGHT"]
    assert best_step == 3


def test_jerk_jumps_on_the_run_where_it_can():
    for jump in ("RIGHT+FIRE", "FIRE"):
        names = tuple(dict.fromkeys(("LEFT", "RIGHT", "FIRE", jump)))
        assert attempt(names, [1] * 4, jump_chance=1)[0] == [jump] * 4
    with pytest.raises(arena.UsageError, match="needs the actions RIGHT, LEFT and a jump"):
        arena.run("jerk", "atari:Freeway")


def test_jerk_keeps_its_best_route_for_each_level_across_a_resume():
    settings = {"env.sticky": 0, "env.count": 6, "env.max_steps": 60}
    arena.run("jerk", "genesis:Dash/test", settings=settings, steps=1200, out="run")
    arena.resume("run", steps=2400)
    results = manifest(Path("run"))["values"]["results"]
    assert sum(n for each in results.values() for _, n in each) == len(rows(Path("run")))
    for level, scored in arena.evaluate("run", episodes=6).levels.items():
        # 0.01 a pixel as a reward, and over 1.3 points a pixel as a score.
        total, tries = results[level][0]
        assert scored.mean > 100 * total / tries > 100

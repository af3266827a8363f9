import sys
from pathlib import Path

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple

import arena
from support import rows, wait_for

GREY = Box(0, 255, (6, 5), np.uint8)


@pytest.fixture
def register():
    class Echo(gymnasium.Env):
        """Pays the sum of its action. Defined here, so a worker can only get it by value."""

        def __init__(self, shows, takes):
            self.observation_space, self.action_space = shows, takes

        def reset(self, *, seed=None, options=None):
            return self.observation_space.sample(), {}

        def step(self, action):
            assert action in self.action_space
            return self.observation_space.sample(), np.sum(action), False, False, {"outcome": "?"}

    def add(shows, takes):
        gymnasium.register("mine/Echo-v0", Echo, kwargs={"shows": shows, "takes": takes})
        return "gym:mine/echo-v0"

    yield add
    del gymnasium.registry["mine/Echo-v0"]


@pytest.mark.parametrize(
    ("shows", "shape", "dtype"),
    [
        (GREY, (6, 5, 3), "uint8"),
        (Box(0, 255, (3, 6, 5), np.uint8), (6, 5, 3), "uint8"),
        (Dict(screen=Box(0, 255, (6, 5, 4), np.uint8), other=Discrete(2)), (6, 5, 3), "uint8"),
        (Box(-np.inf, np.inf, (2, 2), np.float64), (4,), "float32"),
        (Box(0, 255, (128,), np.uint8), (128,), "float32"),
        (Tuple([Discrete(3), Discrete(2)]), (5,), "float32"),
    ],
)
def test_observations_become_pictures_or_vectors(register, shows, shape, dtype):
    with arena.make(register(shows, Discrete(2))) as game:
        seen, _ = game.reset(seed=0)
        assert (seen.shape, seen.dtype) == (shape, dtype)
        assert game.step(0)[0] in game.observation_space


@pytest.mark.parametrize(
    ("takes", "sums"),
    [
        (Discrete(3, start=-1), [-1, 0, 1]),
        (MultiBinary(2), [0, 1, 1, 2]),
        (MultiDiscrete([2, 2], start=[10, 0]), [10, 11, 11, 12]),
    ],
)
def test_discrete_actions_are_numbered_from_0(register, takes, sums):
    with arena.make(register(Discrete(2), takes)) as game:
        game.reset(seed=0)
        assert [game.step(action)[1] for action in range(game.action_space.n)] == sums


@pytest.mark.parametrize(
    ("shows", "takes", "cause"),
    [
        (Dict(image=GREY), Discrete(2), "none of them is a screen"),
        (Box(0, 255, (6, 5, 7), np.uint8), Discrete(2), "neither grey, RGB nor RGBA"),
        (GREY, MultiBinary(40), "over 4,096 combinations"),
        (GREY, Text(3), "neither discrete nor continuous"),
    ],
)
def test_spaces_that_no_agent_takes_are_refused(cli, register, shows, takes, cause):
    assert cause in cli(f"run --agent random --env {register(shows, takes)}", status=2)


def test_an_id_never_imports_a_module(cli):
    assert "would import code" in cli("run --agent random --env gym:antigravity:X-v0", status=2)
    assert "antigravity" not in sys.modules


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CartPole-v1", "gym:CartPole-v1"),
        ("gym:CartPole", "gym:CartPole-v"),
        ("gym:ALE/Pong-v5", "atari:Pong"),
    ],
)
def test_a_near_miss_gets_the_right_id(cli, typed, meant):
    assert f"Did you mean {meant}" in cli(f"run --agent random --env {typed}", status=2)


def test_a_game_plays_as_gymnasiums_own_and_its_limit_can_be_lifted():
    for settings, length in (({}, 200), ({"env.max_steps": 250}, 250)):
        result = arena.run("idle", "gym:MountainCar-v0", steps=2000, settings=settings)
        assert {(row["score"], row["truncated"]) for row in rows(result.run)} == {
            (f"-{length}.0", "1")
        }


@pytest.mark.parametrize(
    ("agent", "game"),
    [pytest.param("ppo", "CarRacing-v3", marks=pytest.mark.slow), ("a2c", "VizdoomTakeCover-v1")],
)
def test_the_extras_run_without_a_display_and_leave_nothing_behind(monkeypatch, agent, game):
    monkeypatch.delenv("DISPLAY", raising=False)
    settings = {"env.count": 2, "env.max_steps": 10, "agent.rollout": 8}
    arena.run(agent, f"gym:{game}", steps=24, settings=settings, out="run")
    assert arena.resume("run", steps=48).episodes == 4
    assert arena.evaluate("run", episodes=2).truncated == 2
    assert [path.name for path in Path().iterdir()] == ["run"]
    assert not psutil.Process().children()


def test_no_doom_engine_outlives_a_killed_run(start):
    game = ("--env", "gym:VizdoomTakeCover-v1", "--set", "env.count=2", "--set", "env.max_steps=20")
    child = start("run", "--agent", "random", *game, "--out", "run")
    wait_for(lambda: Path("run/config.toml").exists() and rows(Path("run")), child)
    family = psutil.Process(child.pid).children(recursive=True)
    assert sum("vizdoom" in each.name() for each in family) == 2
    child.kill()
    _, left = psutil.wait_procs(family, timeout=20)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)


@pytest.mark.slow
def test_car_racing_with_skipped_frames_is_gymnasiums_own():
    ours = arena.make("gym:CarRacing-v3", settings={"env.skip": 3})
    theirs = gymnasium.make("CarRacing-v3")
    ours.reset(seed=0)
    theirs.reset(seed=int(np.random.default_rng(0).integers(2**31)))
    for _ in range(12):
        picture, reward, *_ = ours.step(action := np.float32([0.1, 1, 0]))
        pictures, rewards, *_ = zip(*(theirs.step(action) for _ in range(3)), strict=True)
        assert np.array_equal(picture, pictures[-1])
        assert reward == pytest.approx(sum(rewards))
    ours.close()

import contextlib

import gymnasium
import numpy as np
import psutil
import pytest
from ale_py import Action, ALEInterface, roms

import arena
from arena.contracts import View
from arena.games.batch import GameBatch
from arena.games.task import Task
from support import rows

GAMES = [row["name"] for row in arena.installed("envs", "atari")["envs"]]


def play(env, steps, *, seed=0, threads=1, reducer=None, combos=(), action=None, **settings):
    task = Task.resolve(env, reducer, None, {"env": settings, "actions": {"combos": combos}})
    view, games = View((84, 84), colour=False, stack=4), []
    actions = np.random.default_rng(0).integers(len(task.setup().combos), size=(steps, 2))
    batch = GameBatch(task, view, np.arange(2) + seed, threads, lambda _, done: games.extend(done))
    with contextlib.closing(batch):
        batch.reset()
        history = []
        for each in actions if action is None else np.full_like(actions, action):
            batch.send(each)
            history.append(batch.recv())
    return history, games


def test_the_games_are_ales_single_player_ones():
    registered = {id[4:-3] for id in gymnasium.registry if id.startswith("ALE/")}
    assert {name.removeprefix("atari:") for name in GAMES} == registered
    assert len(GAMES) == 104


@pytest.mark.slow
def test_every_game_plays():
    for env in GAMES:
        with arena.make(env) as game:
            frame, _ = game.reset(seed=0)
            assert frame in game.observation_space
            assert game.step(game.action_space.n - 1)[0] in game.observation_space


def test_the_defaults():
    pong = arena.info("atari:Pong")
    assert pong["actions"] == ["NOOP", "FIRE", "RIGHT", "LEFT", "RIGHT+FIRE", "LEFT+FIRE"]
    assert (pong["shapers"], pong["max_steps"]) == (["clip"], 27_000)
    values = {each["key"]: each["default"] for each in pong["settings"]}
    assert (values["env.skip"], values["env.sticky"], values["env.noops"]) == (4, 0.25, 30)
    assert Task.resolve("atari:Pong", None, None, {"env": {"skip": 2}}).max_steps == 54_000


# Skiing has no fire button, so ALE numbers its actions differently.
@pytest.mark.parametrize(
    ("env", "rom"), [("SpaceInvaders", "space_invaders"), ("Skiing", "skiing")]
)
def test_a_game_matches_the_bare_emulator_frame_for_frame(env, rom):
    bare = ALEInterface()
    bare.setFloat("repeat_action_probability", 0)
    bare.loadROM(str(roms.get_rom_path(rom)))
    bare.reset_game()
    game = arena.make(f"atari:{env}", settings={"env.sticky": 0, "env.noops": 0})
    game.reset(seed=0)
    total = 0
    for action in np.random.default_rng(0).integers(game.action_space.n, size=200):
        points, screens = 0, []
        for _ in range(4):
            points += bare.act(Action(bare.getMinimalActionSet()[action]))
            screens.append(bare.getScreenRGB())
        frame, reward, *_ = game.step(action)
        assert reward == points
        assert np.array_equal(frame, np.maximum(*screens[-2:]))
        total += points
    assert abs(total) > 4


def test_a_game_spans_all_its_lives():
    history, games = play("atari:Breakout", 400)
    first = next(game for game in games if game.slot == 0)
    steps = history[: first.length]
    assert sum(step.life_lost[0] for step in steps) == 5
    assert (steps[-1].terminated[0], steps[-1].variables["lives"][0]) == (True, 0)
    assert history[first.length].variables["lives"][0] == 5


def test_the_score_is_unclipped(tmp_path):
    arena.run("random", "atari:Qbert", steps=600, out="run", settings={"env.count": 1})
    game = rows(tmp_path / "run")[0]
    assert float(game["score"]) >= 25 * float(game["shaped_return"]) > 0


def test_a_time_limit_hands_over_the_true_last_frame():
    cut, _ = play("atari:Pong", 41, max_steps=40)
    whole, _ = play("atari:Pong", 40)
    assert cut[39].truncated.all()
    assert np.array_equal(cut[39].final_observations, whole[39].observations)
    assert not np.array_equal(whole[39].observations[:, -1], whole[39].observations[:, -2])
    assert not cut[40].ended.any()


def test_the_seed_decides_the_games_at_any_thread_count():
    def frames(**options):
        return np.array([step.observations for step in play("atari:Breakout", 250, **options)[0]])

    assert np.array_equal(first := frames(), frames(threads=2))
    assert not np.array_equal(first, frames(seed=7))


def test_a_reducer_presses_its_buttons():
    options = {"reducer": "pick", "combos": ["down", "up"], "max_steps": 400}
    down, up = (play("atari:Freeway", 400, action=each, **options)[1] for each in (0, 1))
    assert down[0].score == 0 < up[0].score


def test_closing_in_mid_step_leaves_no_thread():
    task = Task.resolve("atari:Pong", None, None)
    before = psutil.Process().num_threads()
    batch = GameBatch(task, View(), np.arange(2), 2, lambda *_: None)
    batch.reset()
    batch.send(np.zeros(2, int))
    assert psutil.Process().num_threads() > before
    batch.close()
    assert psutil.Process().num_threads() <= before

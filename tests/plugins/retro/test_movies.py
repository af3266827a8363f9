import contextlib
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.contracts import View
from arena_genesis.backend import Genesis
from arena_retro.movies import Bk2, nearest_actions
from arena_snes.backend import Snes

MOVIE = Path("a movie é.bk2")


def record(env, steps=150):
    """Play at random. Returns the game, and the frames that were seen."""
    task, games = arena.Task.of(env, reward=(), settings={"env.max_steps": steps}), []
    batch = arena.GameBatch(
        task, View(), np.array([5]), 1, lambda _, done: games.extend(done), record=True
    )
    chance = np.random.default_rng(0)
    with contextlib.closing(batch):
        frames = [batch.reset()[0, 0]]
        while not games:
            batch.send(chance.integers(len(task.action_names), size=1))
            frames.append(batch.recv().final_observations[0, 0])
    return games[0], frames


@pytest.fixture(scope="module")
def airstriker():
    return record("genesis:Airstriker", steps=400)


def rewrite(content, **members):
    """Save a movie with some members changed by functions of their bytes, or dropped."""
    MOVIE.write_bytes(content)
    with zipfile.ZipFile(MOVIE) as archive:
        old = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(MOVIE, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in old.items():
            if change := members.get(name.split(".")[0].split()[-1].lower(), bytes):
                archive.writestr(name, change(data))


@pytest.mark.parametrize("env", ["genesis:Dash/Cavern.Act1", "genesis:Airstriker", "snes:Dojo"])
def test_a_replay_gives_the_same_frames_and_score(env):
    game, frames = record(env, steps=400)
    MOVIE.write_bytes(game.movie)
    demonstration = arena.Demonstration(MOVIE, env.partition("/")[0])
    steps = 0
    for steps, move in enumerate(demonstration, 1):
        assert np.array_equal(move.frame, frames[steps - 1])
        assert np.array_equal(move.next_frame, frames[steps])
    assert (steps, move.terminated) == (game.length, not game.truncated)
    assert demonstration.score == game.score != 0
    assert demonstration.exact_share > 0.99


def test_eval_records_each_game_and_replaces_none(cli):
    cli("run --agent jerk --env genesis:Dash/test --steps 1 --out run")
    command = "eval run --episodes 3 --set env.max_steps=50 --record 'my movies' --json"
    first, second = cli(command), cli(command)
    assert len({*first["movies"], *second["movies"]}) == len(list(Path("my movies").iterdir())) == 6
    for path, score in zip(first["movies"], first["scores"], strict=True):
        demonstration = arena.Demonstration(path, "genesis:Dash", size=(8, 9), colour=False)
        moves = list(demonstration)
        assert sum(move.reward for move in moves) == pytest.approx(score, abs=0.01)
        assert {demonstration.action_names[move.action] for move in moves} <= {"RIGHT", "B"}
        assert moves[0].frame.shape == (8, 9)


def test_stable_retro_plays_our_movies_and_we_play_its(airstriker):
    MOVIE.write_bytes(airstriker[0].movie)
    script = """if True:
        import pathlib, sys, stable_retro as retro
        ours = retro.Movie(sys.argv[1])
        ours.step()
        env = retro.make(ours.get_game(), state=None, render_mode="rgb_array",
                         use_restricted_actions=retro.Actions.ALL)
        env.initial_state, env.statename = ours.get_state(), "Level1"
        env.auto_record("theirs")
        pathlib.Path("theirs").mkdir()
        env.reset()
        score = 0
        while ours.step():
            score += env.step([ours.get_key(button, 0) for button in range(12)])[1]
        env.stop_record()
        print(score)
    """
    score = json.loads(subprocess.check_output([sys.executable, "-c", script, MOVIE]))
    [theirs] = Path("theirs").iterdir()
    demonstration = arena.Demonstration(theirs, "genesis:Airstriker")
    *_, last = demonstration
    assert score == demonstration.score == airstriker[0].score
    assert np.array_equal(last.next_frame, airstriker[1][-1])


def test_an_older_name_and_windows_text_read_the_same(airstriker):
    def windows(text):
        return b"\xef\xbb\xbf" + text.replace(b"Genesis-v0", b"Genesis").replace(b"\n", b"\r\n")

    rewrite(airstriker[0].movie, header=windows, log=windows)
    demonstration = arena.Demonstration(MOVIE, "genesis:Airstriker", size=(1, 1))
    assert sum(move.reward for move in demonstration) == airstriker[0].score


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"log": lambda log: log[:-200]}, "cut short"),
        ({"log": lambda log: b"[Input]\n[/Input]"}, "holds no play"),
        ({"log": lambda log: log.replace(b"|..|B", b"|..|Q")}, "unknown button 'Q'"),
        ({"log": lambda log: log.replace(b"|\n", b"|..B|\n")}, "one player's"),
        ({"log": lambda log: bytes(17 * 2**20)}, "over 16 MB"),
        ({"core": None}, "no Core.bin"),
        ({"core": lambda state: state[:-1]}, "save state"),
        ({"header": lambda text: text.replace(b"Airstriker", b"Columns")}, "of Columns-Genesis"),
        ({"header": lambda text: text.replace(b"GEN", b"SNES")}, "another console"),
        ({"header": lambda text: text + b"SHA1 " + b"0" * 40}, "another ROM"),
    ],
)
def test_a_faulty_movie_is_refused_by_name(airstriker, members, cause):
    rewrite(airstriker[0].movie, **members)
    with pytest.raises(arena.UsageError, match=f"{MOVIE}.*{cause}"):
        next(iter(arena.Demonstration(MOVIE, "genesis:Airstriker")))


@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_truncated_file_is_refused_by_name(airstriker, share):
    MOVIE.write_bytes(airstriker[0].movie[: int(len(airstriker[0].movie) * share)])
    with pytest.raises(arena.UsageError, match=f"{MOVIE} is cut short"):
        arena.Demonstration(MOVIE, "genesis:Airstriker")


@given(st.lists(st.integers(0, 4095), min_size=2), st.sampled_from([Snes, Genesis]))
def test_any_buttons_are_read_as_they_were_written(tmp_path_factory, pads, backend):
    path = tmp_path_factory.getbasetemp() / "any.bk2"
    movie = Bk2(game="A-B-v0", state=b"state", pads=pads, rom_sha1="a" * 40)
    path.write_bytes(movie.encode(backend.console))
    assert Bk2.read(path, backend.console) == movie


def test_a_step_takes_the_buttons_held_longest():
    movie = Bk2(game="", state=b"", pads=[0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4], lead_in=2)
    assert movie.steps(skip=4) == [1, 3, 4]
    assert attrs.evolve(movie, lead_in=8).steps(skip=1) == [3, 3, 4]


@pytest.mark.parametrize(
    ("pressed", "nearest"),
    [
        ("RIGHT+DOWN", "RIGHT+DOWN"),
        ("RIGHT+B", "B"),
        ("LEFT+C", "B"),
        ("A+DOWN", "DOWN+B"),
        ("RIGHT+UP", "RIGHT"),
        ("START", "NOOP"),
    ],
)
def test_other_buttons_become_the_nearest_of_the_eight(pressed, nearest):
    task = arena.Task.of("genesis:Dash")
    held = [frozenset(pressed.split("+"))]
    [action], [exact] = nearest_actions(held, task.setup().combos, alike=("B", "A", "C"))
    assert (task.action_names[action], exact) == (nearest, pressed == nearest)

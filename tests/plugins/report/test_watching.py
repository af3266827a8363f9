import itertools
import json
import os
import signal
import subprocess
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageGrab

import arena
from arena.contracts import View
from arena_report.watching import video
from support import TINY_DQN, wait_for

slow = pytest.mark.slow


def decoded(path):
    with av.open(str(path)) as file:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in file.decode(video=0)]


@pytest.mark.parametrize(
    ("env", "rate", "size"),
    [
        ("atari:Pong", 15, (210, 160)),
        ("snes:Dojo", 15, (224, 256)),
        ("genesis:Dash", 15, (224, 320)),
        ("gym:Pendulum-v1", 30, (500, 500)),
        pytest.param("gym:CarRacing-v3", 50, (192, 192), marks=slow),
        pytest.param("gym:VizdoomTakeCover-v1", 35, (240, 320), marks=slow),
    ],
)
def test_a_video_has_every_frame_in_colour_at_the_games_speed(cli, monkeypatch, env, rate, size):
    monkeypatch.delenv("DISPLAY", raising=False)
    arena.run("random", env, steps=1, settings={"env.count": 1, "env.max_steps": 12}, out="run")
    monkeypatch.setenv("PATH", "")
    for name in ("clip.mp4", "clip.GIF"):
        assert cli(f"play run --video {name} --scale 1 --json")["frames"] == 13
        times, frames = zip(*decoded(name), strict=True)
        assert times == pytest.approx(np.arange(13) / rate, abs=0.006)
        assert frames[-1].shape == (*size, 3)
        assert np.ptp(frames[-1], axis=2).max() > 30


def test_a_gif_keeps_a_consoles_colours_and_a_rate_that_browsers_honour():
    pictures = np.random.default_rng(0).integers(256, size=(200, 3), dtype=np.uint8)[
        np.arange(60 * 64).reshape(60, 8, 8) % 200
    ]
    content, count = video.encode(pictures, ".gif", 60)
    Path("a.gif").write_bytes(content)
    times, frames = zip(*decoded("a.gif"), strict=True)
    assert np.array_equal(frames[0], pictures[0])
    assert len(frames) == count == Image.open("a.gif").n_frames
    assert np.diff(times).min() > 0.019
    assert 0.95 < times[-1] < 1


def test_a_watched_agent_sees_and_does_just_what_it_does_in_evaluation(cli):
    arena.run(
        "dqn",
        "atari:Breakout",
        steps=16,
        settings=TINY_DQN | {"agent.eval_epsilon": 0.5},
        out="run",
    )
    shown = cli("play run --video a.mp4 --seed 3 --scale 1 --json")
    assert shown["scores"] == arena.evaluate("run", episodes=1, seed=3).scores
    sight = next(arena.load("run").watch(View()))
    assert (sight.frame.shape, sight.observation.shape) == ((210, 160, 3), (4, 12, 12))


def test_the_overlay_lights_the_buttons_that_are_pressed(cli):
    def lit(action):
        arena.run(
            "scripted",
            "practice:Chase",
            steps=1,
            settings={"agent.action": action},
            out=str(action),
        )
        cli(f"play {action} --video a.gif --overlay --seconds 0.1")
        # Smooth lettering can pass a GIF's 256 colours, which moves each a little.
        misses = abs(decoded("a.gif")[0][1] - np.array([0xF2, 0xB6, 0x32])).max(2)
        return np.argwhere(misses < 12)

    up, down = lit(1), lit(2)
    assert not len(lit(0))
    assert up[:, 1].max() < down[:, 1].min()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play run", "Use --video"),
        ("play run --video a.avi", "ends in .mp4 or .gif"),
        ("play run --video a.mp4 --episodes 0", "episodes must be at least 1"),
        ("play blind --video a.mp4", "draws no pictures"),
        ("record atari:Pong", "can't be recorded"),
        ("record genesis:Dash", "Can't open a window"),
    ],
)
def test_what_cannot_be_shown_is_refused(cli, monkeypatch, words, cause):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    arena.run("random", "toy:Catch", steps=1, out="run")
    arena.run("random", "toy:Dial", steps=1, out="blind")
    assert cause in cli(words, status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["blind", "run"]


@pytest.fixture
def screen(monkeypatch):
    """A virtual display. Gives a function that takes its picture."""
    reading, writing = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writing),
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x720x24",
    ]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        with os.fdopen(reading) as number:
            display = f":{number.readline().strip()}"
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        yield lambda: np.asarray(ImageGrab.grab(xdisplay=display))
        server.terminate()


def press(*words):
    subprocess.run(["xdotool", "mousemove", "640", "360", *words], check=True)


@slow
def test_the_window_shows_the_game_moving_and_esc_closes_it(screen, start):
    arena.run("random", "atari:Pong", steps=1, out="run")
    child = start("play", "run")
    wait_for(lambda: (screen() == (144, 72, 17)).all(2).sum() > 50_000, child)  # Pong's court.
    first = screen()
    wait_for(lambda: (screen() != first).any(), child)
    press("key", "Escape")
    assert child.wait(timeout=60) == 0


@slow
@pytest.mark.parametrize(
    ("env", "jump", "ending"),
    [("genesis:Dash/Meadow.Act1", "B", "Escape"), ("snes:Dojo", "B", None)],
)
def test_keys_become_a_movie_that_replays(screen, start, env, jump, ending):
    child = start("record", env, "--json")
    wait_for(lambda: screen().any(), child)
    for words in (["keydown", "Right"], ["keyup", "Right", "keydown", "x"], ["keyup", "x"]):
        press(*words)
        for _ in range(12):
            last = screen()
            wait_for(lambda last=last: (screen() != last).any(), child)
    press("key", ending) if ending else child.send_signal(signal.SIGINT)
    result = json.loads(child.communicate(timeout=60)[0])
    assert child.returncode == (0 if ending else 128 + signal.SIGINT)

    settings = {"actions.combos": f"NOOP,RIGHT,{jump}", "env.skip": 1}
    movie = arena.Demonstration(*result["movies"], env, actions="custom", settings=settings)
    pressed = [action for action, _ in itertools.groupby(move.action for move in movie) if action]
    assert (pressed, movie.exact_share, [movie.score]) == ([1, 2], 1, result["scores"])

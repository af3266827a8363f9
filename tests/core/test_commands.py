import os
import pty
import subprocess
from pathlib import Path

import pytest

from arena.cli.display import curve
from support import COMMAND, contents, process, rows

RUN = "run --agent random --env toy:Count"


def test_list_names_every_kind_and_its_package(cli):
    listing = cli("list --json")
    assert set(listing) == {
        *("agents", "envs", "shapers", "reducers", "games"),
        *("commands", "executors", "loggers", "plugins"),
    }
    dqn = next(row for row in listing["agents"] if row["name"] == "dqn")
    assert (dqn["package"], dqn["error"]) == ("arena-rl-dqn", None)
    assert cli("list Shapers --json") == {"shapers": listing["shapers"]}
    assert "arena-rl-baselines" in cli("list")


@pytest.mark.parametrize("words", ["envs toy", "toy"])
def test_list_shows_a_backends_games_and_what_they_lack(cli, words):
    games = {row["name"]: row["error"] for row in cli(f"list {words} --json")["envs"]}
    assert (games["toy:Catch"], games["toy:Locked"]) == (None, "its ROM is missing")


def test_info_describes_games_and_components(cli):
    game = cli("info TOY:count --json")
    assert game["levels"] == ["A", "B", "C"]
    assert (game["actions"], game["variables"]) == (["0", "1"], ["time", "lives"])
    assert set(cli("info dqn --json")["presets"]) == {"nature", "double", "dueling", "rainbow"}
    for name, expected in {"dqn": "agent.gamma", "clip": "clip.low", "atari": "env.noops"}.items():
        assert expected in cli(f"info {name}")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("run --agent dqm --env toy:Count", "Did you mean dqn?"),
        ("run --agent muzero --env toy:Count", "pip install ."),
        ("run --agent random --env sega:Count", "pip install ."),
        ("run --agent random", "--env"),
        ("run --agent random --env atari:Pomg", "atari:Pong"),
        ("run --agent random --env ALE/Pong-v5", "Did you mean atari:Pong?"),
        ("run --agent random --env Pitfall2NoFrameskip-v4", "Did you mean atari:Pitfall2?"),
        ("run --agent random --env atari:space_invaders", "atari:SpaceInvaders"),
        ("run --agent random --env toy:Locked", "ROM is missing"),
        ("run --agent random --env atari:Pong/One", "level of atari:Pong"),
        ("run --agent random --env atari:Pong --actions pick --set actions.combos=FIRES", "FIRE"),
        (
            "run --agent random --env atari:Skiing --actions pick --set actions.combos=UP+FIRE",
            "UP+",
        ),
        ("run --agent random --env atari:Pong --reward clock", "time, which atari:Pong"),
        ("run --agent dqn --env toy:Lottery", "dqn needs discrete actions"),
        ("run --agent dqn --env toy:Catch --preset natur", "Did you mean nature?"),
        ("run --agent dqn --env toy:Catch --set agent.replay=1e12", "Lower agent.replay"),
        ("run --agent dqn --env toy:Catch --set agent.replay=5", "agent.replay must be at least"),
        ("run --agent dqn --env toy:Catch --set agent.frame=4", "agent.frame"),
        ("run --agent dqn --env toy:Catch --set agent.convolutions=3x3", "channels@kernel"),
        ("run --agent dqn --env toy:Catch --device cuda:99", "--device cpu"),
        (f"{RUN}/trian", "Did you mean train?"),
        (f"{RUN} --actions pick", "needs a pad"),
        (f"{RUN} --set env.stiky=0", "env.sticky"),
        (f"{RUN} --set sticky=0", "env.sticky"),
        (f"{RUN} --set env.sticky", "KEY=VALUE"),
        (f"{RUN} --set env.sticky=2", "from 0 to 0.99"),
        (f"{RUN} --set env.count=1e6", "from 1 to 1,024"),
        (f"{RUN} --set scale.factor=2", "--reward"),
        (f"{RUN} --reward clip --set clip.low=2", "above clip.high"),
        (f"{RUN} --reward none --reward clip", "none"),
        (f"{RUN} --steps 0", "steps must be at least 1"),
        (f"{RUN} --minutes nan", "minutes must be a finite number"),
        (f"{RUN} --seed -1", "seed must be at least 0"),
        (f"{RUN} --device cuda", "--device cpu"),
        (f"{RUN} --config absent.toml", "absent.toml"),
        (f"{RUN} --set env.integration=.", "don't take env.integration"),
        ("run --agent random --env toy:Catch --reward outcome", "toy:Catch has none"),
        ("run --agent random --env atari:Pong --reward damage", "health, enemy_health"),
        ("run --agent random --env atari:Pong --actions fighter", "--actions custom"),
        ("run --agent random --env atari:Pong --actions custom", "actions.combos"),
        (
            "run --agent random --env atari:Pong --actions custom --set actions.combos=UP,up",
            "twice",
        ),
        ("run --agent random --env snes:Dojo --set env.character=Asg", "Did you mean Ash?"),
        ("run --agent random --env SuperMarioWorld-Snes-v0", "Did you mean snes:SuperMarioWorld?"),
        ("chekc snes:Dojo", "Did you mean check?"),
        ("resume absent", "not a run's folder"),
        ("eval absent", "not a run's folder"),
        ("info dqm", "Did you mean dqn?"),
        ("info Pong", "Did you mean atari:Pong?"),
        ("list agent", "Did you mean agents?"),
    ],
)
def test_a_mistake_gets_one_helpful_message_and_no_folder(cli, line, hint):
    assert hint in cli(line, status=2)
    assert not list(Path().iterdir())


def test_json_is_alone_on_standard_output():
    done = process("run", "--agent", "scripted", "--env", "toy:Count", "--steps", 8, "--json")
    assert done.stdout.startswith('{"run": "runs/scripted-toy-Count-')
    assert '"score": null' in done.stdout
    assert done.stdout.count("\n") == 1
    assert "Chatter" in done.stderr
    assert "until 8 steps" in done.stderr
    assert "\x1b" not in done.stderr


def test_a_run_is_never_overwritten(cli):
    cli(f"{RUN} --steps 80 --out 'my run é'")
    before = contents(Path())
    assert "already holds a run" in cli(f"{RUN} --steps 80 --out 'my run é'", status=2)
    assert "is a file" in cli(f"{RUN} --steps 80 --out 'my run é/config.toml'", status=2)
    assert contents(Path()) == before


def test_a_runs_config_repeats_it(cli):
    cli("run --agent random --env toy:Catch --seed 5 --steps 400 --out first")
    cli("run --config first/config.toml --out same")
    cli("run --config first/config.toml --out other --seed 6")
    first, same, other = ([r["score"] for r in rows(Path(n))] for n in ("first", "same", "other"))
    assert first == same != other


def test_a_terminal_gets_the_live_display():
    ours, theirs = pty.openpty()
    words = [*RUN.split(), "--minutes", "0.05", "--out", "[bold]run"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
    child = subprocess.Popen([*COMMAND, *words], stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    screen = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        try:
            while piece := terminal.read(4096):
                screen += piece
        except OSError:  # How Linux says that the other end has closed.
            pass
    assert child.wait() == 0
    for expected in ("[bold]run", "left", "/s", "score", "━", "│"):
        assert expected in screen.decode()


def test_the_curve_spans_its_scores():
    chart = curve([-21, 0, 21], width=40)
    assert (chart[0], chart[-1]) == (" 21.0 │  █", "-21.0 │▁██")
    assert max(map(len, curve(range(500), width=40))) == 40

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena_cartridges import DOJO
from arena_snes import MORTAL_KOMBAT
from support import TINY_DQN, rows

MINE = Path("my game")
WITH_MINE = "--set 'env.integration=my game'"


@pytest.mark.parametrize(("prefix", "count"), [("snes", 188 + 2), ("genesis", 348 + 2)])
def test_every_shipped_integration_is_listed_and_described(prefix, count):
    backend = arena.backend(prefix)
    assert len(backend.games()) == count
    for name in backend.games():
        game = backend.describe(name)
        assert game.default_level or name == "MortalKombat"
        assert all(each.hashes for each in backend.integrations(name))
        assert not {"START", "SELECT", "MODE"} & {b for combo in game.combos for b in combo}


@pytest.mark.slow
@pytest.mark.parametrize(("stand_in", "count"), [("snes:Dojo", 188), ("genesis:Dash", 348 - 3)])
def test_every_shipped_scenario_loads_in_the_emulator(empty_home, stand_in, count):
    """Our own ROM stands in, so this shows that the files are read, and no more."""
    script = """if True:
        import sys, arena
        from arena_retro.emulation.machine import Machine
        from arena_retro.roms import store
        from arena_retro.rules.scenarios import ScenarioJudge
        prefix, name = sys.argv[1].split(":")
        backend = arena.backend(prefix)
        rom = backend.integrations(name)[0].rom()
        for name in sorted(backend.games() - backend.added.keys()):
            store.add(backend.console, name, rom)
            cartridge = backend.integrations(name)[0].cartridge()
            machine = Machine(cartridge.rom, backend.console)
            print(name, ScenarioJudge(cartridge.rules, machine.data).watch())
            del machine
    """
    done = subprocess.run([sys.executable, "-c", script, stand_in], capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, count), done.stderr


def test_mortal_kombat_from_import_to_evaluation(cli, empty_home, monkeypatch):
    command = "run --agent dqn --env snes:MortalKombat"
    refusal = cli(command, status=2)
    assert "arena roms import" in refusal
    assert "snes:Dojo" in refusal

    Path("Mortal Kombat (USA).SMC").write_bytes(bytes(512) + (DOJO / "rom.sfc").read_bytes())
    cli("roms import 'Mortal Kombat (USA).SMC' --as snes:MortalKombat")
    monkeypatch.setattr("arena_dqn.agent.DQN.default_steps", 2400)
    cli(command)
    [run] = Path("runs").iterdir()
    assert int(rows(run, "metrics")[-1]["updates"]) > 0
    result = cli(f"eval {run} --episodes 2 --json")
    assert (result["episodes"], result["win_rate"], result["truncated"]) == (2, 0, 0)
    with arena.make("snes:MortalKombat") as game:
        assert game.reset()[1]["character"] == 3
    assert len(list(empty_home.rglob("*.state"))) == 1

    [dump] = empty_home.glob("roms/snes/MortalKombat/*")
    dump.write_bytes(dump.read_bytes()[:-1])
    assert "is damaged" in cli(command, status=2)


def test_dojo_keeps_its_variables_at_mortal_kombats_addresses():
    kombat, dojo = (
        json.loads((f / "data.json").read_text())["info"] for f in (MORTAL_KOMBAT, DOJO)
    )
    assert kombat.items() <= dojo.items()


def override(file, *swaps):
    MINE.mkdir(exist_ok=True)
    text = (DOJO / file).read_text()
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    (MINE / file).write_text(text)


@pytest.mark.parametrize(
    ("file", "swaps", "saw"),
    [
        ("data.json", [("8258745", "8258746")], "didn't reach the select screen"),
        (
            "data.json",
            [('"health"', '"x_"'), ('"enemy_health"', '"health"'), ('"x_"', '"enemy_health"')],
            "hurt the opponent",
        ),
        ("data.json", [("8257574", "8258745")], "score changed"),
        ("data.json", [("8264050", "8264051")], "character took only [0]"),
        ("fight.toml", [("full_health = 161", "full_health = 88")], "didn't start with 88"),
    ],
)
def test_a_wrong_ram_map_is_refused_with_what_was_seen(cli, empty_home, file, swaps, saw):
    override(
        "fight.toml",
        ('press = ["START"]', 'press = ["START"]\ngive_up = 300'),
        ('"Ash"', '"Cedar"'),
    )
    override(file, *swaps)
    refusal = cli(f"run --agent random --env snes:Dojo {WITH_MINE}", status=2)
    for expected in (saw, "it read health", "env.integration=DIR"):
        assert expected in refusal
    assert not Path("runs").exists()
    assert not list(empty_home.rglob("*.state"))


def test_a_timer_that_stands_still_is_refused(cli):
    override("data.json", ("8257826", "8259072"))  # The level, which stays 1.
    override(
        "fight.toml",
        ("timer = 0, ", ""),
        ("timer = 99, ", "x = 324, "),
        ('["A"]', '["A"]\nthen_wait = 1'),
    )
    assert "timer didn't count down" in cli(f"check snes:Dojo {WITH_MINE}", status=2)


@pytest.mark.parametrize(
    ("file", "swap", "cause"),
    [
        ("data.json", ("{", "["), "data.json as JSON"),
        ("data.json", ("8258745", '"0x7E04B9"'), "health needs a number"),
        ("data.json", ("8258745", "99999999"), "health at 99999999"),
        ("data.json", ('"timer"', '"clock"'), "needs the variable timer"),
        ("fight.toml", ('"R"', '"Z"'), "button in fight.toml 'Z'"),
        ("fight.toml", ("score_unit", "score_units"), "score_unit"),
    ],
)
def test_a_faulty_file_is_named(cli, file, swap, cause):
    override(file, swap)
    assert cause in cli(f"run --agent random --env snes:Dojo {WITH_MINE}", status=2)


@pytest.mark.parametrize(
    "rom", [b"", b"junk" * 50_000, (DOJO / "rom.sfc").read_bytes()[:20_000]], ids=len
)
def test_a_truncated_or_wrong_rom_is_refused(cli, rom):
    shutil.copytree(DOJO, MINE)
    (MINE / "rom.sfc").write_bytes(rom)
    assert "cut short, or another game" in cli(f"check snes:Mine {WITH_MINE}", status=2)


@pytest.fixture
def plain_integration(empty_home):
    """A folder in stable-retro's own form, as saved on Windows: a hit taken scores 1 a point."""
    arena.make("snes:Dojo").close()
    MINE.mkdir()
    shutil.copy(next(empty_home.rglob("*.state")), MINE / "Fight.state")
    (MINE / "ROM.SMC").write_bytes(bytes(512) + (DOJO / "rom.sfc").read_bytes())
    scenario = {
        "reward": {"variables": {"health": {"penalty": -1}}},
        "done": {"variables": {"health": {"op": "equal", "reference": 0}}},
    }
    for name, text in (
        ("Data.json", (DOJO / "data.json").read_text()),
        ("scenario.json", json.dumps(scenario)),
    ):
        (MINE / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))


@pytest.mark.usefixtures("plain_integration")
def test_a_users_own_game_trains_and_is_never_loaded_from_a_run(cli):
    small = " ".join(f"--set {key}={value}" for key, value in (TINY_DQN | {"env.count": 2}).items())
    cli(f"run --agent dqn --env snes:Mine {WITH_MINE} {small} --steps 1200 --out run")
    games = rows(Path("run"))
    # The second game of an emulator must not be paid for the refill at its start.
    assert len(games) > 2
    assert {(game["score"], game["level"]) for game in games} == {("161.0", "Fight")}
    for command in ("eval run", "resume run", "run --config run/config.toml"):
        assert "add --set env.integration='my game'" in cli(command, status=2)
    assert cli(f"eval run --episodes 1 {WITH_MINE} --json")["scores"] == [161]
    assert cli(f"resume run --steps 1300 {WITH_MINE} --json")["steps"] == 1300

    (MINE / "Fight.state").write_bytes(gzip.compress(b"junk"))
    assert "save state" in cli(f"eval run {WITH_MINE}", status=2)

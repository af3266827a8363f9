import gzip
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.workers import Worker
from arena_cartridges import DASH
from arena_genesis.backend import picture_width, plain_rom
from arena_retro import files

ROM = (DASH / "rom.gen").read_bytes()
SMD_HEADER = bytes(8) + b"\xaa\xbb\x06" + bytes(501)
USED_OF_A_STATE = 145_000


def interleaved(rom):
    blocks = (rom[at : at + 16_384] for at in range(0, len(rom), 16_384))
    return b"".join(block[1::2] + block[::2] for block in blocks)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dash.md", ROM),
        ("DASH.GEN", ROM),
        ("Dash (W).bin", ROM),
        ("misnamed.smd", ROM),
        ("headed.bin", bytes(512) + ROM),
        ("DASH.SMD", SMD_HEADER + interleaved(ROM)),
        ("unmarked.smd", bytes(512) + interleaved(ROM)),
        ("headless.smd", interleaved(ROM)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_any_form_of_a_rom_imports_as_the_clean_one(cli, empty_home, name, content):
    Path(name).write_bytes(content)
    assert cli(f"roms import '{name}' --json") == {
        "imported": [{"file": name, "env": "genesis:Dash"}],
        "skipped": [],
    }
    assert [path.read_bytes() for path in empty_home.glob("roms/genesis/Dash/*")] == [ROM]


@given(st.integers(0, 3), st.integers())
def test_a_marked_dump_is_put_in_order_whatever_it_holds(blocks, seed):
    rom = random.Random(seed).randbytes(blocks * 16_384)
    assert plain_rom(SMD_HEADER + interleaved(rom)) == rom == plain_rom(rom)


def test_airstriker_works_at_once_and_its_reward_is_its_score(cli, empty_home):
    assert "Did you mean genesis:Airstriker?" in cli("info Airstriker-Genesis-v0", status=2)
    with arena.make("genesis:Airstriker") as game:
        frame, seen = game.reset(seed=0)
        game.action_space.seed(0)
        score, over = 0, False
        while not over:
            _, points, over, _, seen = game.step(game.action_space.sample())
            score += points
    assert frame.shape == (224, 320, 3)
    assert (seen["score"], seen["lives"]) == (score, 0)
    assert score > 0


@pytest.mark.parametrize(("name", "width"), [("Airstriker", 320), ("MsPacMan", 256)])
def test_a_state_tells_how_wide_the_picture_is(name, width):
    state = next(iter(arena.backend("genesis").integrations(name)[0].states.values()))
    assert picture_width(files.read(state, gzipped=True)) == width


def test_nothing_that_we_write_holds_stray_memory(empty_home, monkeypatch):
    """glibc fills new memory with a marker, which stable-retro's own state is seen to hold."""
    monkeypatch.setenv("MALLOC_PERTURB_", str(0xFF ^ 0x5A))
    Path("rom.md").write_bytes(ROM)
    script = "import stable_retro as r, sys; print(r.RetroEmulator(sys.argv[1]).get_state()[-1])"
    theirs = subprocess.check_output([sys.executable, "-c", script, "rom.md"], text=True)
    if int(theirs) != 0x5A:
        pytest.skip("needs glibc's allocator")

    def written(folder):
        arena.run("idle", "genesis:Dash/Meadow.Act1", steps=1, out=f"{folder}/run")
        short = {"env.max_steps": 2}
        [movie] = arena.evaluate(f"{folder}/run", episodes=1, settings=short, record=folder).movies
        [start] = Path(os.environ["ARENA_HOME"]).rglob("*.state")
        return gzip.decompress(start.read_bytes()), zipfile.Path(movie, "Core.bin").read_bytes()

    marked = written("marked")
    monkeypatch.setenv("ARENA_HOME", str(Path("other home").absolute()))
    monkeypatch.setenv("MALLOC_PERTURB_", str(0xFF ^ 0xC3))
    for one, other in zip(marked, written("other"), strict=True):
        assert not any(one[USED_OF_A_STATE:])
        assert sum(pair == (0x5A, 0xC3) for pair in zip(one, other, strict=True)) < 2


def test_an_evaluation_rests_finished_emulators_and_scores_the_same():
    arena.run("random", "genesis:Dash", steps=1, out="run")

    def played(folder):
        settings = {"env.count": 3, "env.max_steps": 150}
        with mock.patch.object(Worker, "send", autospec=True, side_effect=Worker.send) as orders:
            result = arena.evaluate("run", episodes=5, settings=settings, record=folder)
        return result.scores, orders.call_count

    scores, orders = played("resting")
    with mock.patch.object(arena.GameBatch, "abandon"):
        busy_scores, busy_orders = played("busy")
    assert scores == busy_scores
    assert orders < busy_orders


def test_a_movie_drops_what_a_users_own_state_leaks(cli):
    [airstriker] = arena.backend("genesis").integrations("Airstriker")
    state = files.read(airstriker.states["Level1"], gzipped=True)
    Path("mine").mkdir()
    Path("mine/Level1.state").write_bytes(gzip.compress(state[:-6] + b"secret"))
    flags = "--set env.integration=mine --set env.max_steps=2"
    cli(f"run --agent idle --env genesis:Airstriker --steps 1 --out run {flags}")
    [movie] = cli(f"eval run --episodes 1 --record movies {flags} --json")["movies"]
    assert b"secret" not in zipfile.Path(movie, "Core.bin").read_bytes()

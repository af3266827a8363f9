import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena_cartridges import DOJO
from dojo_players import cycle, matches, reader, staller

SOURCES = Path(__file__).parents[2] / "plugins/cartridges/sources"


@pytest.mark.slow
def test_dojos_rom_is_what_its_sources_build(tmp_path):
    subprocess.run([sys.executable, SOURCES / "dojo/build.py", tmp_path], check=True)
    for name in ("rom.sfc", "rom.sha"):
        assert (tmp_path / name).read_bytes() == (DOJO / name).read_bytes()


def test_a_match_can_be_won_and_lost():
    win, loss = matches([reader, cycle("NOOP")])
    assert (win.outcome, loss.outcome, loss.score) == (1, -1, 0)
    # Two rounds of 161 health, at 100 points each.
    assert win.score == 32_200
    assert loss.shaped_return == pytest.approx(-0.01 * 2 * 161)


def test_dodging_to_the_end_is_a_tie_that_pays_nothing():
    [tie] = matches([staller], settings={"env.sticky": 0})
    assert (tie.outcome, tie.truncated, tie.shaped_return) == (0, False, 0)
    assert tie.length * 4 > 3 * 99 * 20


def test_the_level_and_the_character_are_chosen_at_boot():
    with arena.make("snes:dojo/hard", settings={"env.character": "rowan"}) as game:
        frame, seen = game.reset(seed=0)
    assert (seen["level"], seen["character"]) == (2, 5)
    assert (seen["health"], seen["enemy_health"], seen["timer"]) == (161, 161, 99)
    assert (seen["x"], seen["enemy_x"], seen["y"]) == (324, 436, 144)
    assert frame.shape == (224, 256, 3)
    assert len({tuple(pixel) for pixel in frame.reshape(-1, 3)}) > 20

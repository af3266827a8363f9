import itertools
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import arena
from arena_cartridges import DASH, DOJO
from dash_players import Try, play, solutions
from dojo_players import cycle, matches, reader, staller

SOURCES = Path(__file__).parents[2] / "plugins/cartridges/sources"


@pytest.mark.slow
def test_the_roms_are_what_their_sources_build(tmp_path):
    subprocess.run([sys.executable, SOURCES / "build.py", tmp_path], check=True)
    built = list(tmp_path.glob("*/*"))
    assert len(built) == 5
    for path in built:
        assert path.read_bytes() == (DOJO.parent / path.relative_to(tmp_path)).read_bytes()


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


@pytest.mark.parametrize("kind", ["train", "test"])
def test_stored_inputs_finish_every_level_of_dash_and_back_up_in_each(kind):
    env, stored = f"genesis:Dash/{kind}", solutions()
    tries = [Try(level, iter(stored[level])) for level in arena.info(env)["levels"]]
    assert len(tries) == {"train": 30, "test": 6}[kind]
    for each in play(tries, env, {"env.sticky": 0}):
        assert each.score > 9800, each.level
        assert (np.maximum.accumulate(each.trail) - each.trail).max() > 24, each.level


def test_no_test_level_shares_five_obstacles_in_a_row_with_a_training_level():
    stretches = {"train": set(), "test": set()}
    text = (SOURCES / "dash/levels.txt").read_text().replace("\n ", " ")
    for _, kind, *pieces in (line.split() for line in text.splitlines() if line[:1].isalpha()):
        obstacles = [piece for piece in pieces if not piece.isdigit()]
        stretches[kind] |= {tuple(obstacles[at : at + 5]) for at in range(len(obstacles) - 4)}
    assert len(stretches["test"]) > 100
    assert not stretches["train"] & stretches["test"]


def test_dash_has_sonics_variables_and_a_whole_number_of_blocks():
    sonic = arena.backend("genesis").integrations("SonicTheHedgehog")[0].folders[-1]
    theirs, ours = (json.loads((f / "data.json").read_text())["info"] for f in (sonic, DASH))
    assert theirs.items() <= ours.items()
    assert (DASH / "rom.gen").stat().st_size % 16_384 == 0


def test_holding_right_soon_loses_a_life_and_scores_the_way_covered():
    [fall] = play([Try("Meadow.Act2", itertools.repeat(2))], "genesis:Dash/Meadow.Act2")
    assert len(fall.trail) < 100
    end = tomllib.loads((DASH / "contest.toml").read_text())["levels"]["Meadow.Act2"]["end"]
    assert fall.score == pytest.approx(9000 * (fall.trail[-1] - 64) / (end - 64))

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena_cartridges import DASH
from arena_genesis import SONIC
from arena_retro import files
from arena_retro.rules.contest import ContestPlan, Level, Marshal
from dash_players import solutions

TEST_LEVELS = {
    *("GreenHillZone.Act2", "SpringYardZone.Act1", "StarLightZone.Act3", "ScrapBrainZone.Act1"),
    *("MetropolisZone.Act3", "HillTopZone.Act2", "CasinoNightZone.Act2", "LavaReefZone.Act1"),
    *("FlyingBatteryZone.Act2", "HydrocityZone.Act1", "AngelIslandZone.Act2"),
}


def integration(name):
    return arena.backend("genesis").integrations(name)[0]


@pytest.mark.usefixtures("empty_home")
def test_all_58_levels_are_found_without_a_rom(cli):
    levels = {
        name: cli(f"info genesis:Sonic{name} --json")["levels"] for name in ("", "/train", "/test")
    }
    assert (len(set(levels[""])), len(levels["/train"])) == (58, 47)
    assert set(levels["/test"]) == TEST_LEVELS == set(levels[""]) - set(levels["/train"])
    task = arena.Task.of("genesis:sonicthehedgehog/greenhillzone.act1")
    timing = [task.sections["env"][name] for name in ("skip", "sticky", "noops")]
    assert (timing, task.max_steps, task.shapers) == ([4, 0.25, 0], 4500, ("progress",))
    assert "genesis:Dash" in cli("run --agent jerk --env genesis:Sonic/train", status=2)


@pytest.mark.parametrize("name", SONIC)
def test_each_levels_end_is_the_one_that_the_contests_script_gives_its_state(name):
    sonic = integration(name)
    script = (sonic.folders[-1] / "script.lua").read_text()
    ends = {
        (int(zone), int(act)): sum(int(term, 16) for term in end.split("+"))
        for zone, act, end in re.findall(r'^ +\["zone=(\d+),act=(\d+)"\] = (.*?),', script, re.M)
    }
    assert sonic.rules.levels.keys() == sonic.states.keys()
    for level, path in sonic.states.items():
        # Work RAM follows a 16-byte signature, with each pair of bytes swapped.
        act, zone = files.read(path, gzipped=True)[16 + 0xFE10 : 16 + 0xFE12]
        found = sonic.rules.levels[level]
        assert (found.zone, found.act, found.end) == (zone, act, ends[zone, act])


def judge(frames, **rules):
    ram = {"x": 100, "screen_x": 0, "lives": 3, "zone": 0, "act": 0, "mode": 0}
    marshal = Marshal(ContestPlan({"A": Level(0, 0, end=1100)}, **rules), ram.__getitem__)
    score = 0
    for frame in frames:
        assert not marshal.over
        ram |= frame
        score += marshal.watch()
    return pytest.approx(score, abs=1e-6), marshal.over


@pytest.mark.parametrize(
    ("frames", "score", "over"),
    [
        ([{"x": 600}], 4500, False),
        ([{"x": 600}, {"x": 350}, {"lives": 2}], 2250, True),
        ([{"x": 20}], 0, False),
        ([{"lives": 4}, {"x": 200}, {"lives": 3}], 900, True),
        ([{}] * 1799 + [{"x": 1111}], 9000 + 900, True),
        ([{}] * 20_000 + [{"x": 1100}], 9000, True),
        ([{"x": 500, "screen_x": 400}, {"x": 110, "screen_x": 0, "act": 1}], 3690, False),
    ],
    ids=["half", "back and dead", "behind", "extra life", "finish", "late", "next act"],
)
def test_the_score_on_paper(frames, score, over):
    assert judge(frames) == (score, over)


def test_a_special_stage_ends_the_game():
    assert judge([{"mode": 12}, {"mode": 16}], over_if={"mode": (16, 16)}) == (0, True)
    assert judge([{}, {"mode": -1}], over_unless={"mode": (0, 0)}) == (0, True)


@given(st.lists(st.integers(0, 1099), min_size=1))
def test_only_the_last_position_counts(trail):
    assert judge([{"x": x} for x in trail]) == (9 * max(trail[-1] - 100, 0), False)


def test_a_run_of_dash_scores_as_on_paper_and_as_the_contests_own_script_has_it():
    level, actions = next(iter(solutions().items()))
    exact = {"env.sticky": 0, "env.skip": 1}

    def run(env, settings):
        with arena.make(env, actions="sonic8", settings=exact | settings) as game:
            game.reset(seed=0)
            score, frames, over = 0, 0, False
            while not over:
                _, points, over, _, _ = game.step(actions[frames // 4])
                score, frames = score + points, frames + 1
        return score, frames

    score, frames = run(f"genesis:Dash/{level}", {})
    assert score == pytest.approx(9000 + 1000 * (1 - frames / 18_000))

    dash, shipped = integration("Dash"), integration(SONIC[0]).folders[-1]
    (folder := Path("scripted")).mkdir()
    [state] = dash.cartridge().rom.parent.glob("start-0-0-*.state")
    end = str(dash.rules.levels[level].end)
    (folder / "script.lua").write_text((shipped / "script.lua").read_text().replace("0x2560", end))
    (folder / "scenario.json").write_text((shipped / "contest.json").read_text())
    (folder / "Start.state").write_bytes(state.read_bytes())
    theirs = run("genesis:Dash", {"env.integration": "scripted", "env.noops": 0})
    assert theirs == (pytest.approx(score, abs=0.01), frames)


def test_a_set_spans_the_games_that_have_a_rom():
    """Copies of Dash stand in for the three games."""
    plugin = """if True:
        import pathlib, arena, arena_cartridges
        from arena_genesis.backend import Genesis
        parts = {name: pathlib.Path(name) for name in ("One", "Two", "Lost")}
        for zone, (name, folder) in enumerate(parts.items()):
            folder.mkdir()
            dash = arena_cartridges.DASH
            (folder / "data.json").write_bytes((dash / "data.json").read_bytes())
            rules = (dash / "contest.toml").read_text().partition("[levels]")[0]
            levels = f"[levels]\\n{name} = {{ zone = {zone}, act = 0, end = 999 }}"
            (folder / "contest.toml").write_text(rules + levels)
            if name == "Lost":
                (folder / "rom.sha").write_text("0" * 40)
            else:
                rom = (dash / "rom.gen").read_bytes()
                (folder / "rom.md").write_bytes(rom + bytes(zone * 1024))
        genesis = arena.backend("genesis")
        genesis.added |= {name: folder.absolute for name, folder in parts.items()}
        genesis.added["All"] = lambda: tuple(parts)
        with arena.make("genesis:All") as game:
            print([game.reset(options={"level": n})[1]["zone"] for n in ("Two", "One", "Two")])
        print(arena.info("genesis:All/train")["levels"])
        arena.make("genesis:All/Lost")
    """
    done = subprocess.run([sys.executable, "-c", plugin], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["[1, 0, 1]", "['One', 'Two']"], done.stderr
    assert "genesis:Lost can't be played: its ROM is missing" in done.stderr


@pytest.mark.parametrize(
    ("swap", "cause"),
    [
        (('"DOWN"', '"SIDEWAYS"'), "button in contest.toml"),
        (("zone = 0, act = 0, end = ", "zone = 0, act = 0, end = -"), "no such level"),
        (("zone = 0, act = 0,", "zone = 9, act = 0,"), "couldn't reach the zone"),
        (("zone = 0, act = 0,", "zone = 0,"), "contest.toml"),
    ],
)
def test_a_faulty_plan_is_refused_with_its_cause(cli, swap, cause):
    Path("mine").mkdir()
    Path("mine/contest.toml").write_text((DASH / "contest.toml").read_text().replace(*swap))
    command = "run --agent idle --env genesis:Dash/Meadow.Act1 --set env.integration=mine"
    assert cause in cli(command, status=2)

import shutil
import tomllib
from pathlib import Path

import pytest

import arena
from support import TINY_DQN, contents, manifest, rows

OLD, NEW = Path("old"), Path("new")


def config(run):
    return tomllib.loads((run / "config.toml").read_text())


def test_a_run_goes_on_learning_from_anothers_weights(cli):
    quick = {"agent.epsilon_steps": 3000, "agent.update_every": 4}
    arena.run("dqn", "toy:Catch", settings=TINY_DQN | quick, steps=6000, out=OLD)
    before = contents(OLD)
    result = cli("run --from old --steps 400 --out new --json")
    assert result["score"] > 0.5  # Random play gets -0.6.
    assert (result["steps"], contents(OLD)) == (400, before)
    assert manifest(NEW)["policy"]["crc32"] != manifest(OLD)["policy"]["crc32"]
    assert (config(NEW)["from_run"], config(NEW)["agent"]["units"]) == ("old", 32)

    shutil.rmtree(OLD)
    assert arena.resume(NEW, steps=480).steps == 480


def test_the_weights_arrive_unchanged_on_other_levels():
    settings = TINY_DQN | {"env.count": 2, "env.max_steps": 7, "progress.factor": 0.5}
    arena.run("dqn", "genesis:Dash/Meadow.Act1", settings=settings, steps=120, out=OLD)
    still = {"agent.learning_rate": 0}
    arena.run(env="genesis:Dash/test", from_run=OLD, settings=still, steps=120, seed=1, out=NEW)
    assert manifest(NEW)["values"]["updates"] > 0
    assert manifest(NEW)["policy"]["crc32"] == manifest(OLD)["policy"]["crc32"]
    assert {row["level"] for row in rows(NEW)} == set(arena.info("genesis:Dash/test")["levels"])
    assert (config(NEW)["env"]["max_steps"], config(NEW)["progress"]["factor"]) == (7, 0.5)
    scored = arena.evaluate(OLD, env="genesis:Dash/test", settings={"env.count": 6})
    assert [level.episodes for level in scored.levels.values()] == [4] * 6


def test_each_game_keeps_its_own_defaults():
    dojo = arena.Task.of("snes:Dojo", settings={"env.sticky": 0.5})
    moved = dojo.moved_to("snes:MortalKombat").sections["env"]
    assert (moved["character"], moved["sticky"]) == ("LiuKang", 0.5)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--from old --env toy:Count", "actions 0, 1, 2, but toy:Count has 0, 1"),
        ("--from old --set agent.frame=14", "observations (4, 12, 12)"),
        ("--from old --set agent.units=8", "The weights in old don't fit"),
        ("--from old --set agent.normalise=false", "no place for encoder.norm"),
        ("--from old --agent random", "old holds a run of dqn"),
        ("--from nowhere", "nowhere is not a run's folder"),
        ("--from blind", "can't start from another run"),
    ],
)
def test_what_does_not_fit_is_refused(cli, flags, cause):
    arena.run("dqn", "toy:Catch", settings=TINY_DQN, steps=16, out=OLD)
    arena.run("random", "toy:Catch", steps=16, out="blind")
    assert cause in cli(f"run {flags} --out new", status=2)
    assert not NEW.exists()

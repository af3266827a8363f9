import pytest

from arena_devkit.checking import check

FEW = {"actions": "custom", "seconds": 600}
COMBOS = {"actions.combos": "NOOP,BLOCK,HIGH_KICK", "env.max_steps": 200}


def test_it_plays_idle_random_and_each_action(cli):
    result = cli("check toy:Count --reward scale --json")
    assert (result["ok"], result["findings"]) == (True, [])
    idle, random, held = (result["policies"][name] for name in ("idle", "random", "hold 1"))
    assert (idle["score"], held["score"], held["wins"]) == (0, 40, held["games"])
    assert held["shaped_return"] == pytest.approx(0.4)
    assert random["score"] == pytest.approx(20, abs=2)
    assert result["steps_per_second"] > 0
    assert "Nothing looks wrong" in cli("check toy:Count")


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("toy:Count --reward scale --set scale.factor=0", "never fired"),
        ("toy:Count --reward scale --set scale.factor=-1", "Doing nothing earns more"),
        ("toy:Plain --seconds 0.5", "No game ended"),
        ("toy:Count --set env.blank=true", "never changed"),
    ],
)
def test_it_warns(cli, words, warning):
    result = cli(f"check {words} --json")
    assert not result["ok"]
    assert warning in " ".join(result["findings"])


def test_it_works_on_atari_and_samples_a_large_table():
    result = check("atari:Pong", actions="full", seconds=0)
    assert len(result["policies"]) == 2 + 24


@pytest.mark.slow
def test_it_sees_the_trap_in_a_symmetric_reward_and_not_in_the_default():
    assert check("snes:Dojo", settings=COMBOS, **FEW)["findings"] == []
    [finding] = check("snes:Dojo", settings=COMBOS | {"damage.taken": 0.1}, **FEW)["findings"]
    assert "Only defending (hold R) earns more than attacking" in finding

import json
import signal
from pathlib import Path

import psutil
import pytest

import arena
from arena_sweep import plans
from arena_sweep.sweeping import sweep
from arena_sweep.tuning import tune
from support import contents, manifest, process, rows, wait_for


def test_every_combination_is_an_ordinary_run_and_a_failure_stops_no_other(cli, start):
    words = "sweep --agent scripted --agent random --env toy:Count/A --env TOY:count/b"
    words += " --seeds 2 --steps 64"
    words += " --set agent.action=0,1 --set agent.nan_loss_at=1e6 --set agent.nan_loss_at=8 --json"
    child = start(*words.split())
    result = json.loads(child.communicate(timeout=120)[0])
    assert (child.returncode, len(result["runs"])) == (1, (4 + 1) * 2 * 2)
    lines = {line["label"]: line for line in result["table"] if line["env"] == "toy:Count/B"}
    assert [(line["iqm"], line["failed"]) for line in lines.values()][:4] == [
        (0, 0),
        (None, 2),
        (40, 0),
        (None, 2),
    ]
    assert lines["scripted action=1 nan_loss_at=1000000"]["interval"] == [40, 40]
    for row in result["runs"]:
        assert (
            "NaN" in row["error"]
            if row["score"] is None
            else arena.evaluate(row["run"]).mean == row["score"]
        )
    assert len(cli(f"report {result['folder']} --out r.png --json")["runs"]) == 20


def test_a_file_gives_the_same_sweep_as_flags_and_more_seeds_keep_the_first(cli):
    first = cli(
        "sweep --agent scripted --env toy:Count --steps 64 --seeds 1 --set agent.action=0,1 --json"
    )
    assert [line["interval"] for line in first["table"]] == [None, None]
    before = contents(Path("runs"))
    text = '\ufeffSeeds = 2\r\nsteps = 64\r\nenv = ["toy:Count"]\r\n'
    text += '[agent]\r\nname = "Scripted"\r\naction = [1, 0]\r\n'
    Path("s.toml").write_bytes(text.encode())
    second = cli("sweep --config s.toml --json")
    assert (second["folder"], len(second["runs"])) == (first["folder"], 4)
    assert before.items() < contents(Path("runs")).items()


@pytest.mark.slow
def test_atari_is_summed_up_over_games_between_random_and_human():
    result = sweep(
        agent="idle",
        env=["atari:Pong", "atari:Freeway"],
        steps=1,
        seeds=2,
        episodes=1,
        settings={"env.max_steps": 2},
    )
    pong, freeway, both = (line["normalised"] for line in result["table"])
    assert (pong, freeway, both) == pytest.approx((20.7 / 35.3, 0, 20.7 / 35.3 / 2))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("8@4/4,8@3/2", [("8@4/4", "8@3/2")]),
        (["8@4/4", "8@3/2"], [("8@4/4", "8@3/2")]),
        (plans.Repeated(["8@4/4", "8@3/2"]), [("8@4/4",), ("8@3/2",)]),
        ([[], ["8@3/2"]], [(), ("8@3/2",)]),
    ],
)
def test_a_setting_that_is_a_list_is_not_taken_apart(value, expected):
    _, variants = plans.read(
        plans.Request,
        {"agent": "dqn", "env": "toy:Catch", "settings": {"agent.convolutions": value}},
    )
    assert [each.config["agent.convolutions"] for each in variants] == expected


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("sweep --env toy:Nope", "Unknown game"),
        ("sweep --env toy:Locked", "its ROM is missing"),
        ("sweep --set agent.actoin=1", "Did you mean agent.action"),
        ("sweep --set agent.action=1,x", "must be a whole number"),
        ("sweep --set action=1", "needs its section"),
        ("sweep --preset big", "Unknown preset"),
        ("sweep --seeds 5001 --set agent.action=0,1", "over 10,000 runs"),
        ("sweep --cores 9999", "there are only"),
        ("sweep --device cuda", "no GPU"),
        ("sweep --config evil.toml", "never taken from a file"),
        ("tune", "declares nothing to tune"),
        ("tune --range agent.action=3..1", "from a number up to another"),
        ("tune --range env.sticky=0..2", "env.sticky must be from 0 to 0.99"),
        ("tune --range scale.factor=1..2", "need its --reward"),
    ],
)
def test_a_mistake_is_refused_before_any_run(cli, words, cause):
    Path("evil.toml").write_text('[env]\nintegration = "x"\n')
    assert cause in cli(f"{words} --agent scripted --env toy:Count", status=2)
    assert not Path("runs").exists()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_sweep_that_is_stopped_goes_on_and_repeats_no_finished_run(start, monkeypatch, number):
    monkeypatch.setenv("ARENA_CORES", "1")
    words = [
        "sweep",
        "--agent",
        "random",
        "--env",
        "toy:Count",
        "--steps",
        16_000,
        "--seeds",
        3,
        "--out",
        "s",
        "--json",
    ]
    child = start(*words)
    wait_for(lambda: any(rows(each.parent) for each in Path("s").glob("*seed1/config.toml")), child)
    workers = psutil.Process(child.pid).children(recursive=True)
    child.send_signal(number)
    child.communicate(timeout=60)
    assert all(
        each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, timeout=5)[1]
    )
    finished = {each.parent: contents(each.parent) for each in Path("s").glob("*/evaluation.json")}
    assert 0 < len(finished) < 3
    if number != signal.SIGKILL:
        assert child.returncode == 128 + number
        assert all(
            manifest(each)["tally"]["episodes"] == len(rows(each))
            for each in Path("s").glob("*seed1")
        )

    result = json.loads(start(*words).communicate(timeout=120)[0])
    assert [manifest(Path(row["run"]))["tally"]["steps"] for row in result["runs"]] == [16_000] * 3
    assert {run: contents(run) for run in finished} == finished


def test_tuning_judges_by_the_games_score_prunes_and_writes_a_config(cli, monkeypatch):
    monkeypatch.setenv("ARENA_CORES", "1")
    # Action 0 scores nothing, however much this shaper is made to pay for it.
    words = "tune --agent scripted --env toy:Count --reward scale --steps 128"
    words += " --set agent.action=0 --seeds 2"
    words += " --range agent.action=0,1 --range scale.factor=-5..5 --out 't?%20' --json"
    result = cli(f"{words} --trials 12")
    trials, [study] = result["runs"][:12], result["studies"]
    steps = {each["pruned"]: manifest(Path(each["run"]))["tally"]["steps"] for each in trials}
    assert steps == {False: 128, True: 32}
    assert all(each["score"] == 40 * int(each["settings"]["agent.action"]) for each in trials)
    assert (study["table"][0]["label"], study["table"][0]["iqm"]) == ("scripted as given", 0)
    assert {row["seed"] for row in result["runs"][12:]} == {1, 2}
    assert arena.run(config=study["best"]).score == 40

    before = contents(Path("t?%20/trials"))
    again = cli(f"{words} --trials 14")["runs"]
    assert again[:12] == trials
    assert len({each["settings"]["scale.factor"] for each in again[:14]}) == 14
    assert before.items() < contents(Path("t?%20/trials")).items()
    assert Path("t?%20/study.sqlite").exists()


@pytest.mark.slow
def test_a_trial_that_a_kill_left_is_finished_in_its_own_folder(start):
    options = {
        "agent": "random",
        "env": "toy:Count",
        "steps": 16_000,
        "trials": 1,
        "seeds": 1,
        "out": "t",
    }
    child = start(
        "tune",
        *(f"--{key}={value}" for key, value in options.items()),
        "--range",
        "env.sticky=0.1..0.9",
    )
    wait_for(lambda: list(Path("t").glob("trials/*/evaluation-1.json")), child)
    child.kill()
    child.communicate()
    [first] = Path("t").glob("trials/*/evaluation-1.json")
    written = first.stat().st_mtime_ns
    trial = tune(**options, ranges={"env.sticky": "0.1..0.9"})["runs"][0]
    assert (trial["run"], trial["error"], first.stat().st_mtime_ns) == (first.parent, None, written)
    assert manifest(trial["run"])["tally"]["steps"] == 16_000


@pytest.mark.parametrize("agent", ["dqn", "reinforce", "a2c", "a3c", "ppo", "world-models", "jerk"])
def test_every_agents_own_ranges_are_valid(agent):
    from arena_sweep.ranges import search_space

    assert len(search_space(plans.Variant.of({"agent": agent, "env": "toy:Catch"}, {}), {})) >= 2


def test_a_folder_that_another_sweep_is_using_is_refused(start):
    words = ["sweep", "--agent", "random", "--env", "toy:Count", "--minutes", 5, "--out", "s"]
    child = start(*words)
    wait_for(lambda: list(Path("s").glob("*/config.toml")), child)
    assert "Another process is using s" in process(*words).stderr

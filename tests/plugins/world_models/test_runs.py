"""World Models through its stages, on real runs."""

import shutil
import signal
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import psutil
import pytest

import arena
from support import contents, flags, manifest, rows, wait_for

RUN = Path("run")
QUICK = {
    "agent.collect_steps": 200,
    "agent.vision_updates": 5,
    "agent.memory_updates": 5,
    "agent.generations": 2,
    "env.max_steps": 10,
}


def train(env="toy:Catch", settings=None, **options):
    options = {"out": RUN, "preset": "tiny", "device": "cpu"} | options
    return arena.run("world-models", env, settings=settings, **options)


def figures(run):
    return manifest(run)["values"]["figures"]


def weights(run, part):
    return {
        name: each.tobytes()
        for name, each in arena.load(run).weights.items()
        if name.startswith(part)
    }


@pytest.fixture(scope="module")
def learnt(tmp_path_factory, device):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "toys"))
        settings = {
            "agent.collect_steps": 6000,
            "agent.hold": 1,
            "agent.vision_updates": 600,
            "agent.memory_updates": 1000,
            "agent.kl_weight": 0.1,
            "agent.evolve_in": "dream",
            "agent.temperature": 1,
            "agent.dream_steps": 4,
            "agent.dreams": 64,
            "agent.population": 32,
            "agent.generations": 60,
        }
        return train(
            settings=settings, out=tmp_path_factory.mktemp("learnt") / "run", device=device
        )


@pytest.mark.slow
def test_a_controller_evolved_only_in_the_dream_wins_the_real_game(learnt):
    assert arena.evaluate(learnt.run, episodes=200).mean > 0.5  # Random play gets -0.6.


@pytest.mark.slow
def test_the_memory_predicts_held_out_latents_better_than_no_change(learnt):
    assert figures(learnt.run)["memory_error"] < 0.3


@pytest.mark.slow
def test_dreams_are_neither_steps_nor_games_and_the_score_is_the_controllers(learnt):
    games = rows(learnt.run)
    own = [float(game["score"]) for game in games if not game["stage"]]
    assert {game["stage"] for game in games} == {"collect", ""}
    assert learnt.steps == 6000 + 4 * len(own) == 4 * len(games)
    assert (learnt.stopped, learnt.score) == ("done", np.mean(own[-20:]))


@pytest.mark.slow
def test_a_new_controller_evolves_in_the_game_on_another_runs_models(learnt):
    shutil.copytree(learnt.run, "old")
    before = contents(Path("old"))
    settings = {"agent.evolve_in": "game", "agent.generations": 15, "agent.games": 10}
    result = arena.run(from_run="old", settings=settings, out=RUN)
    assert contents(Path("old")) == before
    shutil.rmtree("old")
    assert weights(RUN, ("vision", "memory")) == weights(learnt.run, ("vision", "memory"))
    assert {game["stage"] for game in rows(RUN)} == {"candidate", ""}
    assert result.steps == 4 * len(rows(RUN))
    assert arena.evaluate(RUN, episodes=200).mean > -0.1
    assert arena.resume(RUN, settings={"agent.generations": 16}).steps > result.steps


@pytest.mark.parametrize(
    ("stage", "kept"), [("collect", ()), ("vision", ()), ("memory", ("vision",))]
)
@pytest.mark.slow
def test_it_starts_again_at_any_stage(learnt, stage, kept):
    arena.run(from_run=learnt.run, settings=QUICK | {"agent.start_at": stage}, out=RUN)
    assert (
        tuple(
            part for part in ("vision", "memory") if weights(RUN, part) == weights(learnt.run, part)
        )
        == kept
    )
    stored = sum(count for _, count, _ in manifest(RUN)["values"]["frames"])
    assert stored == 6000 + 200 * (stage == "collect")


@pytest.mark.slow
def test_later_rounds_collect_more_and_the_run_repeats_from_its_seed():
    settings = QUICK | {"agent.rounds": 2}
    runs = [train(settings=settings, out=None, checkpoint_seconds=each).run for each in (60, 0)]
    assert figures(runs[0])["frames"] == 400
    assert weights(runs[0], "") == weights(runs[1], "")


@pytest.mark.slow
def test_a_larger_budget_brings_more_rounds_and_a_smaller_one_undoes_none():
    settings = QUICK | {"agent.evolve_in": "dream", "agent.collect_steps": 2000}
    arena.run("world-models", "toy:Catch", settings=settings, steps=2000, out=RUN, device="cpu")
    assert manifest(RUN)["values"]["place"] == 3
    arena.resume(RUN, steps=6000)
    assert (manifest(RUN)["values"]["place"], figures(RUN)["frames"] > 5000) == (11, True)
    assert arena.resume(RUN, settings={"agent.rounds": 1}, steps=7000).stopped == "done"
    assert manifest(RUN)["values"]["place"] == 11


@pytest.mark.slow
def test_the_fitness_does_not_depend_on_how_many_cores_share_it(monkeypatch):
    def evolved(cores):
        monkeypatch.setenv("ARENA_CORES", cores)
        run = train("practice:Chase", QUICK | {"agent.games": 3}, out=None).run
        return figures(run)["fitness"], weights(run, "controller")

    assert evolved("1") == evolved("2")


def test_a_still_screen_stays_finite_and_its_stalled_search_is_reported(cli):
    settings = " ".join(flags(QUICK | {"agent.memory_updates": 300, "agent.generations": 6}))
    result = cli(
        f"run --agent world-models --preset tiny --env toy:Void {settings} --out run --json"
    )
    assert "every candidate has tied" in result["warnings"][0]
    assert -3.7 < figures(RUN)["memory_nats"] < 5


def test_a_dream_that_has_been_mastered_is_no_stall():
    settings = {"agent.evolve_in": "dream", "agent.generations": 150, "agent.dreams": 16}
    assert train(settings=settings).warnings == []


@pytest.mark.parametrize("steps", [1, 300, 3000])
def test_a_limit_on_steps_is_kept_and_leaves_an_agent(steps):
    result = train("toy:Plain", QUICK | {"agent.generations": 1000, "agent.games": 3}, steps=steps)
    assert result.steps < steps + 4 * psutil.cpu_count()
    assert arena.evaluate(RUN, episodes=1).mean == 10


@pytest.mark.slow
def test_minutes_are_shared_out_so_that_every_stage_has_a_turn():
    endless = {
        f"agent.{key}": 10**9
        for key in ("collect_steps", "vision_updates", "memory_updates", "generations")
    }
    seen = []
    train(
        settings=endless,
        minutes=0.5,
        watcher=lambda now: seen.append(now.activity.partition(" ")[0]),
    )
    assert list(dict.fromkeys(filter(None, seen))) == ["collect", "vision", "memory", "controller"]
    assert manifest(RUN)["values"]["chosen"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--env gym:CartPole-v1", "needs pictures"),
        ("--set agent.start_at=memory", "needs --from"),
        ("--set agent.collect_steps=0", "give agent.demonstrations"),
        ("--set agent.teacher=nowhere", "nowhere is not a run's folder"),
        ("--env genesis:Dash --set agent.demonstrations=lost.bk2", "lost.bk2"),
        ("--env genesis:Dash --set agent.demonstrations=.", "holds no movies"),
        ("--set agent.decoder=8@4/4", "must end with 3 channels"),
        ("--set agent.frame=4", "too small"),
        ("--set agent.units=16384 --set agent.memory_batch=60000", "GB of memory"),
        ("--set agent.foresight=1000 --set agent.vision_batch=60000 --preset tiny", "GB of memory"),
    ],
)
def test_what_cannot_work_is_refused_before_training(cli, words, cause):
    assert cause in cli(f"run --agent world-models --env toy:Catch {words}", status=2)
    assert not Path("runs").exists()


def test_another_agent_can_play_the_games_that_it_collects():
    arena.run("scripted", "toy:Count", steps=8, out="teacher")
    train("toy:Count", QUICK | {"agent.teacher": "teacher"})
    assert {game["score"] for game in rows(RUN) if game["stage"] == "collect"} == {"40.0"}


@pytest.mark.slow
def test_demonstrations_alone_can_be_the_data():
    arena.run(
        "random",
        "genesis:Dash/test",
        steps=1,
        out="random",
        settings={"env.count": 1, "env.max_steps": 30},
    )
    movies = arena.evaluate("random", episodes=2, record="movies").movies
    moves = [move for each in movies for move in arena.Demonstration(each, "genesis:Dash/test")]
    train("genesis:Dash/test", QUICK | {"agent.demonstrations": "movies", "agent.collect_steps": 0})
    assert figures(RUN)["frames"] == len(moves) > 20
    assert "collect" not in {game["stage"] for game in rows(RUN)}


@pytest.mark.slow
def test_sonic_runs_through_every_stage():
    small = {
        "env.count": 2,
        "agent.rounds": 1,
        "agent.collect_steps": 40,
        "agent.vision_updates": 2,
        "agent.vision_batch": 2,
        "agent.memory_updates": 2,
        "agent.memory_batch": 2,
        "agent.population": 4,
        "agent.games": 1,
        "agent.generations": 1,
        "env.max_steps": 4,
    }
    assert train("genesis:Dash/test", small, preset="sonic").score is not None
    assert figures(RUN)["compression"] >= 10


@pytest.mark.slow
def test_dashs_frames_are_stored_in_a_tenth_of_their_size():
    settings = {"env.count": 4, "agent.collect_steps": 4000, "agent.rounds": 1}

    def stop_after_collecting(now):
        if now.activity.startswith("vision"):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(arena.Interrupted):
        train("genesis:Dash/train", settings, preset=None, watcher=stop_after_collecting)
    assert sum(each.stat().st_size for each in RUN.glob("agent/*")) <= 4000 * 64 * 64 * 3 / 10


@pytest.mark.slow
def test_it_drives_with_continuous_actions():
    assert (
        train(
            "gym:CarRacing-v3",
            QUICK
            | {
                "agent.collect_steps": 40,
                "agent.population": 4,
                "agent.games": 1,
                "agent.generations": 1,
                "env.max_steps": 3,
            },
        ).stopped
        == "done"
    )
    assert arena.evaluate(RUN, episodes=1).truncated == 1


@pytest.mark.slow
def test_a_kill_in_each_stage_loses_nothing_that_was_saved(start):
    settings = {
        "agent.collect_steps": 4000,
        "agent.vision_updates": 600,
        "agent.memory_updates": 600,
        "agent.generations": 40,
        "agent.games": 8,
    }
    words = [
        "run",
        "--agent",
        "world-models",
        "--preset",
        "tiny",
        "--env",
        "toy:Catch",
        *flags(settings),
        "--checkpoint-seconds",
        0,
        "--out",
        RUN,
    ]
    # Saves are spaced out to take 1% of the time. This has them all the time.
    eager = (
        "import arena.runs.loop as loop, arena.cli; loop.MAX_SAVING_SHARE = 0.5; arena.cli.main()"
    )
    wanted = dict(
        zip(("collect", "vision", "memory", "controller"), (4000, 600, 600, 40), strict=True)
    )
    for stage, total in wanted.items():

        def under_way(stage=stage):
            values = manifest(RUN)["values"] if (RUN / "config.toml").exists() else {}
            return values.get("stage") == stage and values["counters"]["done"] > 1

        child = start(*words, command=[sys.executable, "-c", eager])
        wait_for(under_way, child)
        workers = psutil.Process(child.pid).children(recursive=True)
        child.kill()
        child.wait()
        assert all(
            each.status() == psutil.STATUS_ZOMBIE
            for each in psutil.wait_procs(workers, timeout=5)[1]
        )
        saved = manifest(RUN)
        assert saved["values"]["stage"] == stage
        assert 1 < (done := saved["values"]["counters"]["done"]) < total
        arena.load(RUN)

        with mock.patch("arena.runs.loop.Loop._stop", side_effect=[None, "signal"]):
            arena.resume(RUN)  # For one yield.
        assert done <= manifest(RUN)["values"]["counters"]["done"] <= done + 4
        words = ["resume", RUN]

    assert arena.resume(RUN).stopped == "done"
    assert (figures(RUN)["frames"], figures(RUN)["generation"]) == (4000, 40)
    steps = [int(game["step"]) for game in rows(RUN)]
    assert steps == sorted(steps)

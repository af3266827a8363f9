import json
import time
import tomllib
from pathlib import Path

import pytest

import arena
from arena.runs.tables import Table
from support import contents, manifest, rows

RUN = Path("run")


def scripted(env="toy:Count", settings=None, **options):
    return arena.run("scripted", env, out=RUN, settings=settings, **options)


def test_a_run_logs_every_game_and_its_settings():
    result = scripted(steps=17, reward="clip", settings={"env.count": 2})
    assert (result.steps, result.episodes, result.score, result.stopped) == (18, 4, 40, "steps")
    first = rows(RUN)[0]
    assert float(first.pop("seconds")) >= 0
    assert first == {
        "step": "8",
        "score": "40.0",
        "shaped_return": "4.0",
        "length": "4",
        "level": "A",
        "outcome": "1",
        "truncated": "0",
        "stage": "",
    }
    assert len(rows(RUN)) == 4
    assert [(row["step"], row["loss"]) for row in rows(RUN, "metrics")] == [("18", "0.5")]
    config = tomllib.loads((RUN / "config.toml").read_text())
    assert (config["format"], config["device"], config["env"]["skip"]) == (1, "cpu", 1)
    assert {"arena-rl-core", "torch"} <= set(json.loads((RUN / "versions.json").read_text()))


def test_a_score_needs_twenty_games():
    result = scripted(until_score=40, settings={"env.count": 1})
    assert (result.stopped, result.episodes) == ("score", 20)


def test_a_score_that_is_never_reached_still_ends(monkeypatch):
    monkeypatch.setattr("toy_parts.Scripted.default_steps", 400)
    assert scripted(until_score=41).steps == 400


def test_minutes_count_from_the_start():
    result = scripted(minutes=1, started=time.monotonic() - 60)
    assert (result.stopped, result.steps) == ("time", 0)


def test_an_agent_may_finish():
    assert scripted(settings={"agent.done_at": 16}).stopped == "done"


def test_games_of_a_stage_are_logged_but_not_scored():
    assert scripted(steps=64, settings={"agent.stage": "=collect"}).score is None
    assert {row["stage"] for row in rows(RUN)} == {"'=collect"}


@pytest.mark.parametrize("what", ["loss", "weights"])
def test_nan_ends_the_run_and_keeps_the_last_good_checkpoint(what):
    scripted(steps=64, settings={f"agent.nan_{what}_at": 100})
    with pytest.raises(arena.ArenaError, match=f"{what}.* NaN"):
        arena.resume(RUN, steps=200)
    assert manifest(RUN)["tally"]["steps"] == 64
    assert arena.evaluate(RUN).mean == 40


def test_resume_takes_totals_and_lifts_limits_that_were_met():
    first = scripted(steps=64)
    before = contents(RUN)
    again = arena.resume(RUN)
    assert (again.steps, again.stopped, contents(RUN)) == (64, "steps", before)
    second = arena.resume(RUN, steps=128)
    assert (second.steps, second.episodes) == (128, 32)
    assert second.seconds > first.seconds
    assert arena.resume(RUN, minutes=second.seconds / 60 + 0.02).stopped == "time"


def test_resume_refuses_a_change_that_cannot_apply():
    scripted(steps=64)
    before = contents(RUN)
    with pytest.raises(arena.UsageError, match=r"can't change env\.count"):
        arena.resume(RUN, steps=128, settings={"env.count": 2})
    assert contents(RUN) == before
    arena.resume(RUN, steps=128, settings={"env.count": 8, "env.max_steps": 1})
    assert rows(RUN)[-1]["length"] == "1"
    assert "max_steps = 1" in (RUN / "config.toml").read_text()


def test_resume_takes_a_table_that_a_spreadsheet_saved():
    scripted(steps=64)
    table = RUN / "episodes.csv"
    table.write_bytes(table.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    arena.resume(RUN, steps=128)
    assert [row["score"] for row in rows(RUN)] == ["40.0"] * 32


def test_a_table_that_cannot_be_read_is_left_alone():
    scripted(steps=64)
    (RUN / "episodes.csv").write_text((RUN / "episodes.csv").read_text().replace(",", ";"))
    before = contents(RUN)
    with pytest.raises(arena.UsageError, match=r"episodes\.csv"):
        arena.resume(RUN, steps=128)
    assert contents(RUN) == before


def test_a_table_gains_columns():
    table = Table(Path("table.csv"), ["step"])
    table.add([{"step": 1, "a": -1}])
    table.add([{"step": 2, "b": 2}])
    assert Path("table.csv").read_text() == "step,a,b\n1,-1,\n2,,2\n"


def test_resume_never_writes_through_a_link():
    scripted(steps=64)
    Path("mine.csv").write_text("step\nprecious\n")
    (RUN / "episodes.csv").unlink()
    (RUN / "episodes.csv").symlink_to(Path("mine.csv").resolve())
    with pytest.raises(arena.UsageError, match="is a link"):
        arena.resume(RUN, steps=128)
    assert Path("mine.csv").read_text() == "step\nprecious\n"

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import arena
from arena_report.pages.charts import smoothed
from arena_report.pages.histories import read_histories
from support import rows, wait_for

HOSTILE = "</td><script>alert(1)</script>$x^{$"


def train(out, seed=0, agent="scripted", env="toy:Count", **settings):
    settings = {f"agent.{key}": value for key, value in settings.items()}
    return arena.run(agent, env, steps=640, seed=seed, settings=settings, out=out)


def test_a_curve_is_the_mean_of_the_last_20_games_or_of_all_since_the_last_point():
    steps = np.arange(1, 101)
    curve = smoothed(steps, steps, np.array([0.5, 4, 30, 35, 120, 130]))
    np.testing.assert_array_equal(curve, [np.nan, 2.5, 17.5, 25.5, 68, np.nan])


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=200))
def test_a_curve_stays_within_the_scores(scores):
    curve = smoothed(np.arange(len(scores)), np.array(scores), np.linspace(0, len(scores) - 1, 9))
    assert min(scores) <= np.nanmin(curve) <= np.nanmax(curve) <= max(scores)


@pytest.mark.slow
def test_the_page_groups_seeds_and_keeps_users_text_as_text(cli, open_page):
    scores = [train(f"runs/<i>{seed}", seed, "random").score for seed in range(3)]
    train("runs/deep/wins")
    train("runs/odd", action=0, stage=HOSTILE)
    arena.run("random", "atari:Pong", steps=40, settings={"env.max_steps": 2}, out="pong")
    shutil.copytree("pong", "lost")
    Path("lost/config.toml").write_text(
        Path("pong/config.toml").read_text().replace('"random"', '"gone"')
    )
    assert (
        len(cli("report runs pong lost runs/odd --out r.html --clip-seconds 1 --json")["runs"]) == 7
    )

    page = open_page("r.html")
    assert page.locator("h2").all_inner_texts() == ["toy:Count", "atari:Pong"]
    table = page.locator(".groups").first.locator("tr")
    random, wins, odd = (table.nth(row).locator("td").all_inner_texts() for row in (1, 2, 3))
    assert random[:4] == [
        "random",
        "3",
        f"{np.mean(scores):.4g}",
        f"{min(scores):.4g} to {max(scores):.4g}",
    ]
    assert wins == ["scripted action=1", "1", "40", "\N{EN DASH}", "100 / 0 / 0"]
    assert odd[2] == "\N{EN DASH}"  # None of its games was its policy's own.
    assert HOSTILE in page.locator(".settings").first.inner_text()
    assert "runs/<i>0" in page.locator(".runs").first.text_content()
    assert "human 14.6" in page.inner_text("body")
    assert "No clip: Unknown agent 'gone'" in page.inner_text("body")
    assert (
        page.eval_on_selector_all(".chart", "all => all.map(each => each.naturalWidth > 0)")
        == [True] * 2
    )
    page.eval_on_selector_all("video", "all => Promise.all(all.map(each => each.play()))")
    page.wait_for_function(
        "() => [...document.querySelectorAll('video')].every(each => each.currentTime > 0)"
    )
    assert page.locator("video").count() == 4


def test_a_picture_has_the_curves_alone(cli):
    train("a", stage="")
    train("b", stage=HOSTILE)
    cli("report a b --out r.png")
    assert (np.asarray(Image.open("r.png"))[:300, :, :3] == (31, 119, 180)).all(2).sum() > 500


def test_a_run_that_is_still_going_is_reported(cli, start):
    child = start("run", "--agent", "random", "--env", "toy:Count", "--minutes", 5, "--out", "run")
    wait_for(lambda: Path("run/config.toml").exists() and rows(Path("run")), child)
    cli("report run --out r.html --clip-seconds 1")
    assert child.poll() is None
    assert "data:video/mp4" in Path("r.html").read_text()


def test_a_table_that_a_spreadsheet_saved_or_a_kill_cut_reads_the_same():
    run = train("run", agent="random").run
    [clean] = read_histories([run])
    head, *lines = (run / "episodes.csv").read_text().splitlines()
    (run / "episodes.csv").write_bytes("\r\n".join(["\ufeff" + head, *lines, "648,1.2,3"]).encode())
    np.testing.assert_equal(read_histories([run])[0].games, clean.games)


@pytest.mark.parametrize(
    ("words", "table", "cause"),
    [
        ("nowhere --out r.html", None, "nowhere is not a run's folder"),
        ("run --out run/config.toml", None, "ends in .html or .png"),
        ("run --out r.html", "step;seconds\n", "names no `step` column"),
        (
            "run --out r.html",
            "step,seconds,score,shaped_return,outcome,stage\n1,2,x,4,,\n",
            "episodes.csv: could not convert",
        ),
    ],
)
def test_what_cannot_be_reported_is_refused(cli, words, table, cause):
    train("run")
    if table:
        Path("run/episodes.csv").write_text(table)
    assert cause in cli(f"report {words}", status=2)
    assert not Path("r.html").exists()

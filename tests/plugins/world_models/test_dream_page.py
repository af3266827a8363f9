from pathlib import Path

import pytest

import arena


@pytest.mark.slow
def test_the_page_works_in_a_browser(cli, open_page):
    run = Path("<b>run")
    settings = {"agent.evolve_in": "dream", "agent.generations": 1, "agent.kl_weight": 0.05}
    arena.run("world-models", "practice:Chase", preset="tiny", settings=settings, out=run)
    steps = cli(f"dream '{run}' --out 'new folder/d.html' --json")["steps"]
    page = open_page("new folder/d.html")
    assert page.inner_text("h1") == "What <b>run sees and dreams"
    assert page.locator("img:visible").count() == min(6, steps)

    def pixels(selector):
        return page.eval_on_selector_all(f"{selector} canvas", "all => all.map(c => c.toDataURL())")

    before = pixels(".slider")
    page.locator(".slider input").first.fill("0")
    low = pixels(".slider")
    page.locator(".slider input").first.fill("12")
    assert pixels(".slider")[0] != low[0]
    assert pixels(".slider")[1:] == before[1:]

    page.locator("#time").fill(str(steps - 1))
    assert page.inner_text("#play") == "Play"
    captions = page.locator(".film figcaption").all_inner_texts()
    assert [each.splitlines()[0] for each in captions[2:]] == [
        f"Dream, τ = {each}" for each in (0.1, 0.5, 0.8, 1, 1.5)
    ]
    assert len(set(pixels(".film"))) == 7


def test_other_agents_do_not_dream(cli):
    arena.run("random", "toy:Catch", steps=8, out="run")
    assert "Only world-models dreams" in cli("dream run --out d.html", status=2)
    assert not Path("d.html").exists()

"""The docs stay in step with the code."""

import re
from pathlib import Path

import attrs
import pytest

import arena
from arena.cli import main
from arena.contracts import EnvSettings
from arena.hooks import Hooks
from arena.runs.config import Config, Layer
from arena.runs.loop import EPISODE_COLUMNS

ROOT = Path(__file__).parent.parent
PAGES = {path.stem: path for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def missing(names, page):
    text = PAGES[page].read_text()
    return [name for name in names if not re.search(f"`[^`]*{re.escape(name)}[^`]*`", text)]


def test_every_command_and_option_is_described():
    names = [*main.commands, *(row["name"] for row in arena.installed("commands")["commands"])]
    options = [o for name in names for p in main.get_command(None, name).params for o in p.opts]
    wanted = [f"arena {name}" for name in names] + [o for o in options if o.startswith("--")]
    wanted += [f"env.{field.name}" for field in attrs.fields(EnvSettings)]
    assert missing(wanted, "commands") == []


def test_every_hook_and_column_is_described():
    assert (
        missing([name for name in vars(Hooks) if name.startswith("arena_")], "architecture") == []
    )
    assert missing(EPISODE_COLUMNS, "run-folders") == []


def test_the_example_config_works():
    Path("c.toml").write_text(
        re.search(r"```toml\n(.*?)```", PAGES["commands"].read_text(), re.S)[1]
    )
    config = Config.resolve(Layer.read(Path("c.toml")), Layer())
    assert (config.agent_settings.n_step, config.task.sections["scale"]) == (3, {"factor": 0.04})


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", PAGES[page].read_text()):
        headings = re.findall(r"^#+ (.*)", (PAGES[page].parent / file).read_text(), re.M)
        assert anchor in (
            "",
            *(re.sub("[^\\w -]", "", h).lower().replace(" ", "-") for h in headings),
        )

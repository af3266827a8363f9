"""The docs stay in step with the code."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

import arena
import reference
from arena.cli import main
from arena.contracts import EnvSettings
from arena.runs.config import Config
from arena.runs.layers import Layer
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


def test_every_column_is_described():
    assert missing(EPISODE_COLUMNS, "run-folders") == []


def test_the_reference_is_what_the_code_says():
    assert PAGES["reference"].read_text() == reference.page(), "Run: python tests/reference.py"


def follow(page, cli):
    """Write each block of code that names its file, and run each command. Gives their JSON."""
    results = []
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", PAGES[page].read_text(), re.S):
        if name := re.match(r"# ([\w/-]+\.\w+)\n", text):
            Path(name[1]).parent.mkdir(exist_ok=True)
            Path(name[1]).write_text(text)
        elif kind == "python":
            exec(text, {})
        elif kind == "sh":
            lines = text.replace("\\\n", "").splitlines()
            commands = (shlex.split(line, comments=True) for line in lines)
            results += [
                cli(shlex.join([*each[1:], "--json"])) for each in commands if each[0] == "arena"
            ]
    return results


def test_the_tutorial_works(cli):
    *_, scored, _, _, scaffold = follow("plugins", cli)
    assert scored["mean"] > 0.9
    assert Path(scaffold["source"]).exists()
    assert Path("runs/logged/trackers/lines/figures.jsonl").read_text()


@pytest.mark.slow
def test_the_guide_to_a_new_game_works(cli):
    """Airstriker, under another name, stands in for the reader's own game."""
    shipped = arena.backend("genesis").integrations("Airstriker")[0].folders[-1]
    Path("my-game").mkdir()
    shutil.copy(shipped / "rom.md", "my-game")
    script = re.search(r"```python\n(.*?)```", PAGES["new-game"].read_text(), re.S)[1]
    subprocess.run([sys.executable, "-c", script], check=True)
    for name, text in re.findall(
        r"`(my-game/\w+\.json)`.*?```json\n(.*?)```", PAGES["new-game"].read_text(), re.S
    ):
        Path(name).write_text(text)
    about, checked, *_ = follow("new-game", cli)
    assert (about["levels"], checked["findings"]) == (["Level1"], [])
    assert checked["policies"]["random"]["score"] > checked["policies"]["idle"]["score"]


def test_the_example_config_works():
    Path("c.toml").write_text(
        re.search(r"```toml\n(.*?)```", PAGES["commands"].read_text(), re.S)[1]
    )
    config = Config.resolve(Layer.read(Path("c.toml")), Layer())
    assert (config.agent_settings.n_step, config.task.sections["scale"]) == (3, {"factor": 0.04})


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", PAGES[page].read_text()):
        text = (PAGES[page].parent / file).read_text(errors="ignore")
        headings = re.findall(r"^#+ (.*)", text, re.M)
        assert anchor in (
            "",
            *(re.sub("[^\\w -]", "", h).lower().replace(" ", "-") for h in headings),
        )

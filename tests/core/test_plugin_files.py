from pathlib import Path

import pytest

import arena
from support import rows

SOURCE = """
from arena.contracts import Logger, Shaper
from arena.hooks import Component, hookimpl

class Seven(Shaper):
    def shape(self, step):
        return step.rewards * 0 + 7

class Broken(Logger):
    def log(self, step, figures):
        raise OSError("offline")

@hookimpl
def arena_shapers():
    return [Component("seven", "Pays 7.", "MODULE:Seven")]

@hookimpl
def arena_loggers():
    return [Component("broken", "Fails.", f"{__name__}:Broken")]
"""
TRAIN = "run --env toy:Count --reward seven --steps 64 --out run"


def write(name="mine.py", source=SOURCE):
    Path(name).write_text(source.replace("MODULE", Path(name).stem))


@pytest.mark.parametrize("name", ["mine.py", "random.py", "my é-plugin.PY"])
def test_a_file_serves_only_the_commands_that_name_it(cli, name):
    write(name, "\ufeff" + SOURCE.replace("\n", "\r\n"))
    cli(f"{TRAIN} --agent random --plugin '{name}'")
    assert rows(Path("run"))[0]["shaped_return"] == "28.0"
    assert name not in Path("run/config.toml").read_text()
    for command in ("resume run --steps 128", "eval run"):
        assert "--plugin FILE.py" in cli(command, status=2)
        cli(f"{command} --plugin '{name}'")
    assert "seven" in cli(f"list shapers --plugin '{name}'")
    assert "seven" not in cli("list shapers")


def test_its_components_work_in_worker_processes():
    write()
    with arena.plugins("mine.py"):
        settings = {"agent.frame": 12, "agent.convolutions": "8@2/2"}
        arena.run("a3c", "toy:Count", reward="seven", settings=settings, steps=200, out="run")
    assert {row["shaped_return"] for row in rows(Path("run"))} == {"28.0"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def (", "mine.py failed to load: SyntaxError"),
        ("x = 1", "mine.py offers nothing"),
        (SOURCE + "ARENA_CONTRACTS = 0", "written for version 0 of the contracts"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(cli, source, cause):
    write(source=source)
    assert cause in cli("list --plugin mine.py", status=2)
    assert "lost.py is not one" in cli("list --plugin lost.py", status=2)


def test_a_logger_that_fails_costs_only_a_warning(cli):
    write()
    result = cli(f"{TRAIN} --agent random --plugin mine.py --log broken --json")
    assert result["steps"] == 64
    assert result["warnings"] == ["The logger broken failed and was dropped: OSError: offline"]
    assert cli("resume run --steps 96 --plugin mine.py --log none --json")["warnings"] == []

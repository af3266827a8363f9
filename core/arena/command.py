"""What a command is made of, the core's or a plugin's. Importing it is quick."""

import contextlib
import functools
import json
import os
import signal
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from arena.errors import ArenaError
from arena.plugin_files import plugins

Data = dict[str, Any]
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def reports(show: Callable[[Data], None]) -> Decorator:
    """Print what a command returns, with `show` or as JSON, and turn errors into exit statuses.

    It adds `--json` and `--plugin`.
    """

    def decorate(function: Callable[..., Data]) -> Callable[..., None]:
        @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
        @click.option(
            "--plugin",
            "plugin_files",
            multiple=True,
            metavar="FILE.py",
            help="Also use the components in this file. Repeatable.",
        )
        @functools.wraps(function)
        def command(as_json: bool, plugin_files: tuple[str, ...], **options: Any) -> None:
            try:
                # Whatever a plugin prints must not mix with the result.
                with contextlib.redirect_stdout(sys.stderr), plugins(*plugin_files):
                    data = function(**options)
            except (ArenaError, OSError, MemoryError) as fault:
                click.echo(f"Error: {str(fault) or 'Out of memory.'}", err=True)
                sys.exit(getattr(fault, "exit_status", 1))
            except KeyboardInterrupt:
                click.echo("Interrupted.", err=True)
                sys.exit(128 + signal.SIGINT)
            status = data.pop("exit_status", 0)
            if as_json:
                click.echo(json.dumps(data, allow_nan=False, default=os.fspath))
            else:
                show(data)
            sys.exit(status)

        return command

    return decorate


def print_table(title: str, rows: Iterable[Iterable[str | tuple[str, str]]]) -> None:
    """Each cell is text, or text and its style. Brackets in it are never read as markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=False)
    table.add_column(style="cyan")
    for row in rows:
        table.add_row(*(Text.assemble(cell, overflow="fold") for cell in row))
    console = Console()
    console.print(Text(title, "bold"))
    console.print(table if table.row_count else " none")


def options(*each: Decorator) -> Decorator:
    """Several options as one."""
    return lambda command: functools.reduce(lambda f, add: add(f), reversed(each), command)


def _none_if_empty(_: click.Context, __: click.Parameter, items: tuple[str, ...]) -> object:
    return items or None


def pairs(_: click.Context, __: click.Parameter, items: tuple[str, ...]) -> list[tuple[str, str]]:
    """A callback for a repeatable option of the form `KEY=VALUE`."""
    for item in items:
        if "=" not in item:
            raise click.BadParameter(f"{item!r} is not of the form KEY=VALUE.")
    return [item.partition("=")[::2] for item in items]


a_path = click.Path(path_type=Path)


set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=lambda *arguments: dict(pairs(*arguments)),
    help="Change a setting, as in env.sticky=0. Repeatable. `arena info` lists them.",
)

part_options = options(
    click.option(
        "--reward",
        multiple=True,
        metavar="NAME",
        callback=_none_if_empty,
        help="A reward shaper, in place of the game's own chain. Repeatable. `none` for none.",
    ),
    click.option("--actions", metavar="NAME", help="An action reducer, in place of the game's."),
)
task_options = options(part_options, set_option)

budget_options = options(
    click.option("--steps", metavar="N", help="Stop at this many steps in all."),
    click.option("--minutes", metavar="M", help="Stop at this many minutes in all."),
    click.option("--until-score", metavar="X", help="Stop when the last 20 games average this."),
)
device_option = click.option("--device", metavar="D", help="auto, cpu or cuda.")

running_options = options(
    budget_options,
    device_option,
    click.option(
        "--log",
        multiple=True,
        metavar="NAME",
        callback=_none_if_empty,
        help="Also tell this tracker, such as tensorboard. Repeatable. `none` for none.",
    ),
    click.option("--on", metavar="WHERE", help="Where jobs run: local, ray or ray://HOST:PORT."),
)
"""For starting a run, and for resuming it."""

starting_options = options(
    click.option("--preset", metavar="NAME", help="One of the agent's named groups of settings."),
    click.option(
        "--config", type=a_path, help="A TOML file of settings, like a run's config.toml."
    ),
    click.option("--seed", metavar="N", help="Seed of all that is random. Default: 0."),
    click.option(
        "--checkpoint-seconds", metavar="S", help="Least time between saves. Default: 60."
    ),
    click.option(
        "--from", "from_run", type=a_path, metavar="RUN", help="Start from what this run learnt."
    ),
)

playing_options = options(
    click.option("--env", metavar="ID", help="Another game or level with the same actions."),
    click.option("--seed", metavar="N", help="Seed of the games. Default: the run's."),
    device_option,
    set_option,
)
"""For `arena.load`."""


def given(flags: Data) -> Data:
    """Without the options that were left out, so that a function's own defaults apply."""
    return {name: value for name, value in flags.items() if value is not None}

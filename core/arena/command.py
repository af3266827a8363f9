"""What a command is made of, the core's or a plugin's. Importing it is quick."""

import contextlib
import functools
import json
import os
import signal
import sys
from collections.abc import Callable, Iterable
from typing import Any

import click

from arena.errors import ArenaError

Data = dict[str, Any]
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def reports(show: Callable[[Data], None]) -> Decorator:
    """Print what a command returns, with `show` or as JSON, and turn errors into exit statuses."""

    def decorate(function: Callable[..., Data]) -> Callable[..., None]:
        @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
        @functools.wraps(function)
        def command(as_json: bool, **options: Any) -> None:
            try:
                # Whatever a plugin prints must not mix with the result.
                with contextlib.redirect_stdout(sys.stderr):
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


def _pairs(_: click.Context, __: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    for item in items:
        if "=" not in item:
            raise click.BadParameter(f"{item!r} is not of the form KEY=VALUE.")
    return dict(item.split("=", 1) for item in items)


set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_pairs,
    help="Change a setting, as in env.sticky=0. Repeatable. `arena info` lists them.",
)

task_options = options(
    click.option(
        "--reward",
        multiple=True,
        metavar="NAME",
        callback=lambda _, __, names: names or None,
        help="A reward shaper, in place of the game's own chain. Repeatable. `none` for none.",
    ),
    click.option("--actions", metavar="NAME", help="An action reducer, in place of the game's."),
    set_option,
)

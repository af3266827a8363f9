"""`arena check` and `arena new-plugin`."""

import shlex
from typing import Any

import click

from arena.command import Data, print_table, reports, task_options
from arena_devkit.checking import check
from arena_devkit.scaffolding import new_plugin


def _show(result: Data) -> None:
    rows = [
        (
            name,
            f"{each['score']:,.6g}",
            f"{each['shaped_return']:,.4g}",
            f"{each['reward_per_step']:.3g}",
            f"{each['length']:,.0f}",
            f"{each['games']:,}"
            + (f" ({each['truncated']} cut short)" if each["truncated"] else ""),
        )
        for name, each in result["policies"].items()
    ]
    head = ("policy", "score", "shaped return", "a step", "steps", "games ended")
    print_table(
        f"{result['env']}, shaped by {', '.join(result['shapers']) or 'nothing'}",
        [[(cell, "bold") for cell in head], *rows],
    )
    click.echo(f"{result['steps_per_second']:,.0f} steps a second, without learning.")
    for finding in result["findings"]:
        click.secho(f"Warning: {finding}", fg="yellow")
    if result["ok"]:
        click.echo("Nothing looks wrong.")


@click.command("check")
@click.argument("env")
@task_options
@click.option("--seconds", metavar="S", default="45", help="The most time to take. Default: 45.")
@click.option("--seed", metavar="N", default="0", help="Seed of the games. Default: 0.")
@reports(_show)
def check_command(env: str, **flags: Any) -> Data:
    """Try a game and its reward before training on it.

    It plays idle, random and each action held down, and warns of what would mislead an agent.
    """
    click.echo(f"Playing {env} for up to {flags['seconds']} seconds...", err=True)
    return check(env, **flags)


def _show_plugin(result: Data) -> None:
    folder = shlex.quote(f"./{result['folder']}")
    click.echo(f"Wrote {folder}. Its code is in {result['source']}. To install, test and use it:\n")
    click.echo(f"  pip install -e {folder} pytest\n  pytest {folder}\n  {result['example']}")


@click.command("new-plugin")
@click.argument("name")
@click.option("--kind", required=True, metavar="K", help="agent, env, shaper or reducer.")
@reports(_show_plugin)
def new_plugin_command(name: str, kind: str) -> Data:
    """Write a working plugin, with tests, into ./NAME."""
    return new_plugin(name, kind)

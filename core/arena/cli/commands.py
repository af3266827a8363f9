"""The commands. Each imports what it needs when it runs, so that help and listing are instant."""

import shlex
from collections.abc import Callable
from typing import Any, cast

import click

import arena
from arena.cli import printing
from arena.command import (
    Data,
    a_path,
    given,
    playing_options,
    reports,
    running_options,
    set_option,
    starting_options,
    task_options,
)
from arena.errors import UsageError, choose
from arena.registry import INSTALL_STEP, registry


class WithPlugins(click.Group):
    """Adds the plugins' commands, and imports one only to run it."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        try:
            names = [entry.component.name for entry in registry().entries("commands")]
            advice = f"If it comes from one of arena's own plugins, {INSTALL_STEP}."
            name = choose("command", cmd_name, [*self.commands, *names], advice)
            return self.commands.get(name) or cast(click.Command, registry().load("commands", name))
        except UsageError as fault:
            ctx.fail(str(fault))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {
            each.component.name: each.component.summary for each in registry().entries("commands")
        }
        rows |= {name: each.get_short_help_str(80) for name, each in self.commands.items()}
        with formatter.section("Commands"):
            formatter.write_dl(sorted(rows.items()))


@click.group(
    cls=WithPlugins,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="arena-rl-core", prog_name="arena")
def main() -> None:
    """Train agents to play console games from pixels."""


@main.command("list")
@click.argument("kind", required=False)
@click.argument("prefix", required=False)
@reports(printing.listing)
def list_(kind: str | None, prefix: str | None) -> Data:
    """Show what is installed, and why something can't be used.

    KIND is agents, envs, shapers, reducers, games, commands, executors, loggers or plugins.
    `arena list envs PREFIX` shows one backend's games.
    """
    return arena.installed(kind, prefix)


@main.command()
@click.argument("name")
@set_option
@reports(printing.info)
def info(name: str, settings: dict[str, str]) -> Data:
    """Describe an agent, shaper, reducer, backend or game."""
    return arena.info(name, settings=settings)


@main.command()
@click.option("--agent", metavar="NAME", help="Who learns. See `arena list agents`.")
@click.option("--env", metavar="ID", help="The game, as backend:Game or backend:Game/Level.")
@task_options
@starting_options
@running_options
@click.option("--out", type=a_path, help="The run's folder. Default: a new one under runs/.")
@reports(printing.ending)
def run(**flags: Any) -> Data:
    """Train an agent on a game."""
    return _train(arena.run, **flags)


@main.command()
@click.argument("run", type=a_path)
@running_options
@set_option
@reports(printing.ending)
def resume(**flags: Any) -> Data:
    """Go on with a run from its last checkpoint."""
    return _train(arena.resume, **flags)


@main.command("eval")
@click.argument("run", type=a_path)
@click.option("--episodes", metavar="N", help="Games to play. Default: 20, or more for a set.")
@playing_options
@click.option("--record", type=a_path, metavar="DIR", help="Write a movie of each game here.")
@reports(printing.evaluation)
def eval_(**flags: Any) -> Data:
    """Score a run's agent on fresh games."""
    import attrs

    from arena.cli.display import counting_games

    with counting_games() as watcher:
        return attrs.asdict(arena.evaluate(watcher=watcher, **given(flags)))


def _train(function: Callable[..., arena.Result], **flags: Any) -> Data:
    import attrs

    from arena.cli.display import watching_run

    try:
        with watching_run() as watcher:
            return attrs.asdict(function(watcher=watcher, started=arena.STARTED, **flags))
    except arena.Interrupted as stop:
        click.echo(f"Saved. To go on: arena resume {shlex.quote(str(stop.result.run))}", err=True)
        return attrs.asdict(stop.result) | {"exit_status": 128 + stop.signal}

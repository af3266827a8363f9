"""The commands. Each imports what it needs when it runs, so that help and listing are instant."""

import contextlib
import functools
import json
import os
import shlex
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import arena
from arena.errors import ArenaError

Data = dict[str, Any]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="arena-rl-core", prog_name="arena")
def main() -> None:
    """Train agents to play console games from pixels."""


def reports(function: Callable[..., Data]) -> Callable[..., None]:
    """Print what a command returns, as JSON or for people, and turn errors into exit statuses."""

    @click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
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
            from arena.cli import printing

            printing.PRINTERS[click.get_current_context().command.name or ""](data)
        sys.exit(status)

    return command


def _pairs(_: click.Context, __: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    for item in items:
        if "=" not in item:
            raise click.BadParameter(f"{item!r} is not of the form KEY=VALUE.")
    return dict(item.split("=", 1) for item in items)


def _options(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda command: functools.reduce(lambda f, add: add(f), reversed(options), command)


a_path = click.Path(path_type=Path)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_pairs,
    help="Change a setting, as in env.sticky=0. Repeatable. `arena info` lists them.",
)
budget_options = _options(
    click.option("--steps", metavar="N", help="Stop at this many steps in all."),
    click.option("--minutes", metavar="M", help="Stop at this many minutes in all."),
    click.option("--until-score", metavar="X", help="Stop when the last 20 games average this."),
)
device_option = functools.partial(click.option, "--device", metavar="D", help="auto, cpu or cuda.")


@main.command("list")
@click.argument("kind", required=False)
@click.argument("prefix", required=False)
@reports
def list_(kind: str | None, prefix: str | None) -> Data:
    """Show what is installed, and why something can't be used.

    KIND is agents, envs, shapers, reducers or plugins. `arena list envs PREFIX` shows one
    backend's games.
    """
    return arena.installed(kind, prefix)


@main.command()
@click.argument("name")
@reports
def info(name: str) -> Data:
    """Describe an agent, shaper, reducer, backend or game."""
    return arena.info(name)


@main.command()
@click.option("--agent", metavar="NAME", help="Who learns. See `arena list agents`.")
@click.option("--env", metavar="ID", help="The game, as backend:Game or backend:Game/Level.")
@click.option(
    "--reward",
    multiple=True,
    metavar="NAME",
    help="A reward shaper, in place of the game's own chain. Repeatable. `none` for no shaping.",
)
@click.option("--actions", metavar="NAME", help="An action reducer, in place of the game's own.")
@click.option("--preset", metavar="NAME", help="One of the agent's named groups of settings.")
@set_option
@click.option("--config", type=a_path, help="A TOML file of settings, such as a run's config.toml.")
@budget_options
@click.option("--seed", metavar="N", help="Seed of all that is random. Default: 0.")
@device_option()
@click.option("--checkpoint-seconds", metavar="S", help="Least time between saves. Default: 60.")
@click.option("--out", type=a_path, help="The run's folder. Default: a new one under runs/.")
@reports
def run(reward: tuple[str, ...], **options: Any) -> Data:
    """Train an agent on a game."""
    return _train(arena.run, reward=reward or None, **options)


@main.command()
@click.argument("run", type=a_path)
@budget_options
@device_option()
@set_option
@reports
def resume(**options: Any) -> Data:
    """Go on with a run from its last checkpoint."""
    return _train(arena.resume, **options)


@main.command("eval")
@click.argument("run", type=a_path)
@click.option("--episodes", metavar="N", help="Games to play. Default: 20.")
@click.option("--env", metavar="ID", help="Another game or level with the same actions.")
@click.option("--seed", metavar="N", help="Seed of the games. Default: the run's.")
@device_option()
@set_option
@reports
def eval_(**options: Any) -> Data:
    """Score a run's agent on fresh games."""
    import attrs

    from arena.cli.display import counting_games

    given = {name: value for name, value in options.items() if value is not None}
    with counting_games() as watcher:
        return attrs.asdict(arena.evaluate(watcher=watcher, **given))


def _train(function: Callable[..., "arena.Result"], **options: Any) -> Data:
    import attrs

    from arena.cli.display import watching_run

    try:
        with watching_run() as watcher:
            return attrs.asdict(function(watcher=watcher, started=arena.STARTED, **options))
    except arena.Interrupted as stop:
        click.echo(f"Saved. To go on: arena resume {shlex.quote(str(stop.result.run))}", err=True)
        return attrs.asdict(stop.result) | {"exit_status": 128 + stop.signal}

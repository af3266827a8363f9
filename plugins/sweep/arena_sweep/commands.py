"""`arena sweep` and `arena tune`."""

import functools
import shlex
from collections.abc import Callable
from typing import Any

import click

from arena.command import (
    Data,
    a_path,
    given,
    options,
    pairs,
    part_options,
    print_table,
    reports,
    running_options,
    starting_options,
)
from arena.signals import on_interrupt
from arena_sweep.plans import Repeated


def _several(*arguments: Any) -> dict[str, Repeated]:
    values: dict[str, Repeated] = {}
    for key, value in pairs(*arguments):
        values.setdefault(key.strip().casefold(), Repeated()).append(value)
    return values


_shared_options = options(
    click.option("--agent", multiple=True, metavar="NAME", help="Who learns. Repeatable."),
    click.option("--env", multiple=True, metavar="ID", help="The game. Repeatable."),
    part_options,
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="KEY=VALUE",
        callback=_several,
        help="A setting. Give several values as KEY=A,B or by repeating it.",
    ),
    starting_options,
    running_options,
    click.option("--episodes", metavar="N", help="Games in each evaluation. Default: 20."),
    click.option("--cores", metavar="N", help="Cores for each run. Default: 1, or a GPU's share."),
    click.option("--out", type=a_path, help="Where the runs go. Default: a folder under runs/."),
)


def _span(value: float | None, interval: list[float] | None) -> str:
    if value is None:
        return ""
    return f"{value:,.4g}" + (" ({:,.4g} to {:,.4g})".format(*interval) if interval else "")


def _print_scores(title: str, rows: list[Data]) -> None:
    normalised = any(row["normalised"] is not None for row in rows)
    head = ["agent", "game", "runs", "IQM (95% interval)", *["human-normalised"] * normalised]
    lines = [
        [
            row["label"],
            row["env"] or "all",
            f"{row['runs']}" + (f", {row['failed']} failed" if row["failed"] else ""),
            _span(row["iqm"], row["interval"]),
            _span(row["normalised"], row["normalised_interval"]),
        ][: len(head)]
        for row in rows
    ]
    print_table(title, [[(cell, "bold") for cell in head], *lines])


def _print_failures(result: Data) -> None:
    if failed := [
        (str(row["run"]), (row["error"], "red")) for row in result["runs"] if row["error"]
    ]:
        print_table("Failed", failed)


def _show_sweep(result: Data) -> None:
    _print_scores("Evaluations", result["table"])
    _print_failures(result)
    click.echo(f"For curves: arena report {shlex.quote(str(result['folder']))} --out report.html")


def _show_tuning(result: Data) -> None:
    _print_failures(result)
    for study in result["studies"]:
        _print_scores("On fresh seeds", study["table"])
        if study["best"]:
            file = shlex.quote(str(study["best"]))
            click.echo(f"The best is {study['label']}: arena run --config {file}")


def _carry_out(function: Callable[..., Data], flags: Data) -> Data:
    def leave(number: int) -> None:
        click.echo("Stopping. The same command goes on from here.", err=True)
        raise SystemExit(128 + number)

    flags = given({name: None if value == () else value for name, value in flags.items()})
    with on_interrupt(leave):
        return function(watcher=functools.partial(click.echo, err=True), **flags)


@click.command()
@_shared_options
@click.option("--seeds", metavar="N", help="Runs of each combination, from --seed up. Default: 3.")
@reports(_show_sweep)
def sweep(**flags: Any) -> Data:
    """Train and score every combination of agents, games, settings and seeds.

    The same command again finishes only what is missing.
    """
    from arena_sweep import sweeping

    result = _carry_out(sweeping.sweep, flags)
    return result | {"exit_status": int(any(row["error"] for row in result["runs"]))}


@click.command()
@_shared_options
@click.option("--trials", metavar="N", help="Settings to try. Default: 20.")
@click.option(
    "--range",
    "ranges",
    multiple=True,
    metavar="KEY=RANGE",
    callback=_several,
    help="Also search this setting, over LOW..HIGH or A,B,C. Repeatable.",
)
@click.option("--finalists", metavar="N", help="Best trials to run again. Default: 3.")
@click.option("--seeds", metavar="N", help="Fresh seeds for each of them. Default: 3.")
@reports(_show_tuning)
def tune(**flags: Any) -> Data:
    """Search for the settings that score best, and write them as a file for --config.

    The same command again goes on with the search.
    """
    from arena_sweep import tuning

    result = _carry_out(tuning.tune, flags)  # A trial that fails is part of a search.
    return result | {"exit_status": int(not all(study["best"] for study in result["studies"]))}

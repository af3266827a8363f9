"""Each command's result, for people to read."""

import collections
import shlex
from typing import Any

import click

from arena.command import Data, print_table

_STOPS = {
    "steps": "Took all its steps",
    "time": "Used all its time",
    "score": "Reached its score",
    "signal": "Interrupted",
    "done": "Finished",
}


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def listing(found: Data) -> None:
    for kind, items in found.items():
        errors = collections.Counter(item["error"] for item in items if item["error"])
        # One reason, such as a missing ROM, can hold for hundreds of games. It is given once.
        common = next((error for error, count in errors.most_common(1) if count > 3), None)
        rows = ((item["name"], item.get("package", ""), _remark(item, common)) for item in items)
        print_table(kind.capitalize(), rows)
        if common:
            click.echo(f"* Can't be used: {common}")


def _remark(item: Data, common_error: str | None) -> str | tuple[str, str]:
    if not item["error"]:
        return str(item.get("summary") or item.get("version") or "ready")
    return "*" if item["error"] == common_error else f"Can't be used: {item['error']}", "red"


def info(about: Data) -> None:
    def text(value: Any, between: str = ",") -> str:
        if isinstance(value, dict):
            value = [f"{key} {each:,}" for key, each in value.items()]
        if isinstance(value, list | tuple):
            return between.join(map(str, value)) or "none"
        return "none" if value is None else str(value)

    name, settings, presets = about.pop("name"), about.pop("settings"), about.pop("presets", {})
    print_table(name, ((key, text(value, ", ")) for key, value in about.items()))
    print_table(
        "Settings", ((each["key"], text(each["default"]), each["help"]) for each in settings)
    )
    if presets:
        print_table(
            "Presets",
            (
                (preset, " ".join(f"{key}={text(value)}" for key, value in values.items()))
                for preset, values in presets.items()
            ),
        )


def ending(result: Data) -> None:
    score = "no score yet" if result["score"] is None else f"score {result['score']:,.2f}"
    folder = shlex.quote(str(result["run"]))
    click.echo(
        f"{_STOPS[result['stopped']]}: {result['steps']:,} steps and {result['episodes']:,} games "
        f"in {clock(result['seconds'])}, {score}."
    )
    if result["stopped"] != "signal":
        click.echo(f"To score it on fresh games: arena eval {folder}")
        click.echo(f"To train it for longer:     arena resume {folder} --minutes TOTAL")


def evaluation(result: Data) -> None:
    scores = result["scores"]
    click.echo(f"{result['env']}: mean score {result['mean']:,.2f} over {len(scores):,} games")
    if result["ci95"]:
        low, high = result["ci95"]
        click.echo(f"95% interval {low:,.2f} to {high:,.2f}")
        click.echo(f"Worst {min(scores):,.10g}, best {max(scores):,.10g}")
    if result["outcomes"]:
        counts = ", ".join(f"{name} {count:,}" for name, count in result["outcomes"].items())
        click.echo(f"Won {result['win_rate']:.0%} ({counts})")
    if result["truncated"]:
        click.echo(f"{result['truncated']:,} met the time limit")
    if len(result["levels"]) > 1:
        rows = (
            (name, f"{each['mean']:,.2f}", f"over {each['episodes']:,}")
            for name, each in result["levels"].items()
        )
        print_table("By level", rows)
    if movies := result["movies"]:
        click.echo(f"Wrote {len(movies):,} movies to {movies[0].parent}")

"""`arena play`, `arena record` and `arena report`."""

from typing import Any

import click

from arena.command import Data, a_path, given, playing_options, reports, set_option

scale_option = click.option("--scale", metavar="N", help="Pixels for each of the game's.")


def _show_games(result: Data) -> None:
    for score in result["scores"]:
        click.echo(f"Score {score:,.10g}")
    for file in filter(None, [result.get("video"), *result.get("movies", ())]):
        click.echo(f"Wrote {file}")


@click.command()
@click.argument("run", type=a_path)
@click.option("--video", type=a_path, metavar="F", help="Write F.mp4 or F.gif, with no window.")
@click.option("--overlay", is_flag=True, help="Add what the agent sees and presses.")
@click.option("--episodes", metavar="N", help="Games to show. Default: 1 in a video.")
@click.option("--seconds", metavar="S", help="Most seconds of play. Default: 600 in a video.")
@scale_option
@playing_options
@reports(_show_games)
def play(**flags: Any) -> Data:
    """Watch a run's agent play fresh games. Esc closes the window."""
    from arena_report.watching import playing

    return playing.play(**given(flags))


@click.command()
@click.argument("env")
@click.option("--out", type=a_path, metavar="DIR", help="Where movies go. Default: movies/.")
@click.option("--episodes", metavar="N", help="Stop after this many games.")
@click.option("--seed", metavar="N", help="Seed of the games. Default: 0.")
@scale_option
@set_option
@reports(_show_games)
def record(**flags: Any) -> Data:
    """Play a SNES or Genesis game by keyboard, and save each game as a movie.

    The window lists the keys. Esc saves the game in progress and ends.
    """
    from arena_report.watching import recording

    return recording.record(**given(flags))


@click.command()
@click.argument("runs", nargs=-1, required=True, type=a_path)
@click.option("--out", type=a_path, required=True, metavar="F", help="F.html, or F.png for curves.")
@click.option("--clip-seconds", metavar="S", help="Length of each clip. Default: 15. 0 for none.")
@set_option
@reports(lambda result: click.echo(f"Wrote {result['out']}"))
def report(runs: tuple[Any, ...], **flags: Any) -> Data:
    """Compare runs in one file. A folder of runs, such as a sweep's, stands for them all."""
    from arena_report.pages import reporting

    return reporting.report(*runs, **given(flags))

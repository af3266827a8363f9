"""`arena dream`."""

from typing import Any

import click

from arena.command import Data, a_path, given, playing_options, reports


@click.command("dream")
@click.argument("run", type=a_path)
@click.option("--out", type=a_path, required=True, metavar="F.html", help="The page to write.")
@click.option("--steps", metavar="N", help="Most steps of the game to show. Default: 150.")
@playing_options
@reports(lambda result: click.echo(f"Wrote {result['out']}"))
def dream_command(**flags: Any) -> Data:
    """Show what a world model sees and imagines, in one page."""
    from arena_world_models.dream.page import dream

    return dream(**given(flags))

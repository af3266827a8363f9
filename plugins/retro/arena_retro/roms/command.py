"""`arena roms`."""

import click

from arena.command import Data, print_table, reports
from arena_retro.roms.library import import_roms, list_roms


@click.group()
def roms() -> None:
    """Import and list your ROMs. arena never ships or downloads a commercial one."""


def _show_import(result: Data) -> None:
    if result["skipped"]:
        print_table("Skipped", ((row["file"], row["reason"]) for row in result["skipped"]))
    print_table("Imported", ((row["env"], row["file"]) for row in result["imported"]))


@roms.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path())
@click.option("--as", "as_game", metavar="ID", help="Take one ROM as this game, whatever its hash.")
@reports(_show_import)
def import_(paths: tuple[str, ...], as_game: str | None) -> Data:
    """Copy the known games among files, folders and zips to the ROM store."""
    return import_roms(*paths, as_game=as_game)


def _show_list(result: Data) -> None:
    print_table("Games with a ROM", ((row["env"],) for row in result["roms"]))
    click.echo(f"The store is {result['store']}")


@roms.command("list")
@reports(_show_list)
def list_() -> Data:
    """Show the games that have a ROM."""
    return list_roms()

"""What the backends on stable-retro share: integrations, emulator workers and the ROM store."""

from arena.hooks import Component, hookimpl


@hookimpl
def arena_commands() -> list[Component]:
    return [Component("roms", "Import and list your ROMs.", "arena_retro.roms.command:roms")]

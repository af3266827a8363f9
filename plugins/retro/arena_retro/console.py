"""What sets one console apart from another."""

from collections.abc import Callable

import attrs


@attrs.frozen(kw_only=True)
class Console:
    prefix: str
    system: str
    """As stable-retro spells it in the names of its integrations."""
    suffix: str
    """The ending by which stable-retro picks the emulator."""
    other_suffixes: tuple[str, ...]
    buttons: tuple[str, ...]
    """In the emulator's order."""
    screen: tuple[int, int]
    combos: tuple[tuple[str, ...], ...]
    """A small set of actions that suits most games."""
    clean: Callable[[bytes], bytes]
    """Turns a dump, as a copier wrote it, into the cartridge's own bytes."""
    stand_in: str
    """A game that needs no ROM of the user's."""

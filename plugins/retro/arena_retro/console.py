"""What sets one console apart from another."""

from collections.abc import Callable, Iterable

import attrs

COPIER_HEADER = 512


def combos(names: str) -> tuple[tuple[str, ...], ...]:
    """Pressing nothing, and then each of `names`, such as `LEFT+B`."""
    return ((), *(tuple(name.split("+")) for name in names.split()))


def without_header(dump: bytes) -> bytes:
    """A cartridge is whole kilobytes, so half of one more is a copier's header."""
    return dump[COPIER_HEADER:] if len(dump) % 1024 == COPIER_HEADER else dump


def _whole_width(state: bytes) -> None:
    return None


@attrs.frozen(kw_only=True)
class Console:
    prefix: str
    system: str
    """As stable-retro spells it in the names of its integrations."""
    platform: str
    """As a movie's header spells it."""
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
    picture_width: Callable[[bytes], int | None] = _whole_width
    """Of the emulator's columns, how many the game in a save state draws on."""

    def pad(self, pressed: Iterable[str]) -> int:
        """Buttons as one number, with a bit for each."""
        return sum(1 << self.buttons.index(button) for button in set(pressed))

    def pressed(self, pad: int) -> frozenset[str]:
        return frozenset(button for bit, button in enumerate(self.buttons) if pad >> bit & 1)

"""Errors whose message is all that a user needs."""

import difflib
from collections.abc import Iterable


class ArenaError(Exception):
    """Something failed, and the message says what."""

    exit_status = 1


class UsageError(ArenaError):
    """The request can't be met as it stands, and the message says what to change."""

    exit_status = 2


def choose(what: str, name: str, valid: Iterable[str], advice: str = "") -> str:
    """Return `name` as `valid` spells it, in any letter case, or refuse with the nearest names."""
    spellings = {each.casefold(): each for each in valid}
    if name.casefold() in spellings:
        return spellings[name.casefold()]
    if near := difflib.get_close_matches(name.casefold(), spellings):
        hint = f"Did you mean {' or '.join(spellings[each] for each in near)}?"
    elif spellings:
        names = sorted(spellings.values())
        hint = f"Choose from {', '.join(names[:12])}{', ...' if names[12:] else '.'}"
    else:
        hint = "There are none to choose from."
    raise UsageError(f"Unknown {what} {name!r}. {hint} {advice}".strip())

"""`.bk2` movies as stable-retro has them: a zip of a save state and each frame's buttons."""

import collections
import io
import re
import zipfile
from collections.abc import Collection, Sequence
from pathlib import Path

import attrs
import numpy as np

from arena.contracts import Array
from arena.errors import UsageError
from arena_retro import files
from arena_retro.console import Console

_HEADER, _LOG, _STATE = "Header.txt", "Input Log.txt", "Core.bin"
_LETTERS = {"SELECT": "s", "L": "l", "R": "r"}
"""In the log, any other button is its first letter."""
_DIRECTIONS = {"UP", "DOWN", "LEFT", "RIGHT"}


@attrs.frozen(kw_only=True)
class Bk2:
    game: str
    """As stable-retro names it, such as `Airstriker-Genesis-v0`. Older names lack the version."""
    state: bytes
    pads: Sequence[int]
    """The buttons held in each frame, as `Console.pad` gives them."""
    lead_in: int = 1
    """The frames before the player's first sight of the game."""
    rom_sha1: str | None = None

    def is_of(self, game: str) -> bool:
        return _unversioned(self.game) == _unversioned(game)

    def encode(self, console: Console) -> bytes:
        header = {
            "MovieVersion": "Retro",
            "Platform": console.platform,
            "GameName": self.game,
            "SHA1": self.rom_sha1,
            "LeadIn": self.lead_in,
        }
        letters = _letters(console)
        rows = {
            pad: "".join(letter if pad & bit else "." for letter, bit in letters.items())
            for pad in set(self.pads)
        }
        legend = "".join(f"P1 {button.title()}|" for button in console.buttons)
        log = ["[Input]", legend, *(f"|..|{rows[pad]}|" for pad in self.pads), "[/Input]"]
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_HEADER, "".join(f"{key} {value}\n" for key, value in header.items()))
            archive.writestr(_LOG, "\n".join(log))
            archive.writestr(_STATE, self.state)
        return content.getvalue()

    @classmethod
    def read(cls, path: Path, console: Console) -> Bk2:
        try:
            with zipfile.ZipFile(io.BytesIO(files.read(path))) as archive:
                header_lines, log = (
                    _member(archive, name).decode("utf-8-sig").strip().splitlines()
                    for name in (_HEADER, _LOG)
                )
                header = dict(line.strip().partition(" ")[::2] for line in header_lines)
                game = header.get("GameName", "an unnamed game")
                if (platform := header.get("Platform", "unknown")) != console.platform:
                    raise ValueError(f"it is of {game}, on another console ({platform})")
                state = _member(archive, _STATE)
            if log[-1:] != ["[/Input]"]:
                raise ValueError("its log of buttons is cut short")
            rows = [line.strip() for line in log if line.startswith("|")]
            pads = {row: _pad(row, console) for row in set(rows)}
            if not 0 < (lead_in := int(header.get("LeadIn", 1))) < len(rows):
                raise ValueError("it holds no play")
        except zipfile.BadZipFile as fault:
            raise UsageError(f"The movie {path} is cut short or damaged: {fault}.") from fault
        except files.UNREADABLE as fault:
            raise UsageError(f"Can't use the movie {path}: {fault}.") from fault
        sha1 = header.get("SHA1", "").lower()
        return cls(
            game=game,
            state=state,
            pads=[pads[row] for row in rows],
            lead_in=lead_in,
            rom_sha1=sha1 if re.fullmatch("[0-9a-f]{40}", sha1) else None,
        )

    def steps(self, skip: int) -> list[int]:
        """The pad of each step: the one held longest in it, and of two such the later."""
        starts = range(self.lead_in, len(self.pads), skip)
        counts = (collections.Counter(reversed(self.pads[at : at + skip])) for at in starts)
        return [count.most_common(1)[0][0] for count in counts]


def nearest_actions(
    pressed: Sequence[frozenset[str]], combos: Sequence[Collection[str]], alike: Sequence[str]
) -> tuple[Array, Array]:
    """For each set of buttons, the combination that differs least, and whether it is the same.

    The buttons in `alike` all do one thing. A direction weighs less than another button, so that
    a running jump, where no action has both, is taken as a jump.
    """

    def effect(buttons: frozenset[str]) -> frozenset[str]:
        return frozenset(alike[0] if button in alike else button for button in buttons)

    def distance(one: frozenset[str], other: frozenset[str]) -> tuple[int, int]:
        differing = effect(one) ^ effect(other)
        return sum(2 if each in _DIRECTIONS else 3 for each in differing), len(one ^ other)

    table = [frozenset(combo) for combo in combos]
    nearest = {
        buttons: min(range(len(table)), key=lambda action: distance(buttons, table[action]))
        for buttons in set(pressed)
    }
    actions = np.array([nearest[buttons] for buttons in pressed])
    return actions, np.array([table[nearest[buttons]] == buttons for buttons in pressed])


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise ValueError(f"it has no {name}, as one from stable-retro or arena would")
    return files.unpack(archive, archive.getinfo(name))


def _letters(console: Console) -> dict[str, int]:
    return {_LETTERS.get(button, button[0]): console.pad([button]) for button in console.buttons}


def _pad(row: str, console: Console) -> int:
    if not (match := re.fullmatch(r"\|[^|]*\|([^|]*)\|([.|]*)", row)):
        raise ValueError(f"the row {row[:40]!r} is not one player's buttons")
    letters, pressed = _letters(console), set(match[1]) - {"."}
    if unknown := pressed - letters.keys():
        raise ValueError(f"it presses the unknown button {min(unknown)!r}")
    return sum(letters[letter] for letter in pressed)


def _unversioned(game: str) -> str:
    return re.sub(r"-v\d+$", "", game.casefold())

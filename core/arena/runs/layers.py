"""What one source asks of a run, and its forms: flags, a TOML file, or a flat dictionary.

A flat dictionary has the top-level keys, such as `agent` and `seed`, beside those of `--set`.
"""

import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import attrs
import tomli_w

from arena import settings
from arena.errors import UsageError
from arena.files import write_whole
from arena.games.task import Sections

FORMAT = 1
"""The version of a run folder's layout, its config and its checkpoints."""

MAX_CONFIG_BYTES = 1_000_000
_NAMED = ("agent", "env", "actions")
"""In a file, each of these is a table whose `name` is the top-level key's value."""


@attrs.frozen
class Layer:
    top: Mapping[str, Any] = attrs.field(factory=dict)
    sections: Sections = attrs.field(factory=dict)

    @classmethod
    def of_flags(cls, dotted: Mapping[str, Any] | None, **top: Any) -> Layer:
        return cls(_present(top), settings.by_section(dotted or {}))

    @classmethod
    def of_flat(cls, flat: Mapping[str, Any]) -> Layer:
        top = {key.casefold(): value for key, value in flat.items() if "." not in key}
        dotted = {key: value for key, value in flat.items() if "." in key}
        return cls(_present(top), settings.by_section(dotted))

    @classmethod
    def read(cls, path: Path) -> Layer:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_CONFIG_BYTES + 1)
            if len(content) > MAX_CONFIG_BYTES:
                raise ValueError(f"it is over {MAX_CONFIG_BYTES:,} bytes")
            document = tomllib.loads(content.decode("utf-8-sig"))
        except (OSError, ValueError, RecursionError) as fault:
            raise UsageError(f"Can't read {path} as TOML in UTF-8: {fault}") from fault

        top, sections = {}, {}
        for key, value in _folded(document, path).items():
            if not isinstance(value, dict):
                top[key] = value
                continue
            sections[key] = _folded(value, path)
            if key in _NAMED and "name" in sections[key]:
                top[key] = sections[key].pop("name")
        check_format(top.pop("format", FORMAT), path)
        return cls(top, sections)

    def flat(self) -> dict[str, Any]:
        tables = self.sections.items()
        return {
            **self.top,
            **{f"{name}.{key}": value for name, table in tables for key, value in table.items()},
        }

    def write(self, path: Path) -> None:
        top = {"format": FORMAT, **_present(self.top)}
        names = {section: top.pop(section, None) for section in _NAMED}
        tables = {
            section: _present({"name": names.get(section), **self.sections.get(section, {})})
            for section in (*_NAMED, *self.sections)
        }
        document = top | {section: table for section, table in tables.items() if table}
        write_whole(path, tomli_w.dumps(document).encode())


def read_config(path: str | PathLike[str]) -> dict[str, Any]:
    """A config file as a flat dictionary, unchecked. It needs none of the plugins that it names."""
    return Layer.read(Path(path)).flat()


def write_config(path: str | PathLike[str], config: Mapping[str, Any]) -> None:
    Layer.of_flat(config).write(Path(path))


def check_format(found: object, path: Path) -> None:
    if found != FORMAT:
        raise UsageError(
            f"{path} has format {found!r}, and this version of arena reads {FORMAT}. "
            "If a newer arena wrote it, upgrade."
        )


def _present(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _folded(table: Mapping[str, Any], path: Path) -> dict[str, Any]:
    folded = {key.casefold(): value for key, value in table.items()}
    if len(folded) < len(table):
        raise UsageError(f"{path} gives a key twice, in different letter case: {', '.join(table)}.")
    return folded

"""Plugins that are single files. They count only while asked for, here and in workers."""

import contextlib
import itertools
import json
import re
import sys
from collections.abc import Iterator, Mapping
from importlib import machinery, util
from os import PathLike
from pathlib import Path

from arena.errors import UsageError

VARIABLE = "ARENA_PLUGIN_FILES"
"""Tells a worker of its parent's files. No other process reads it."""

in_use: dict[str, Path] = {}
"""By the name of each one's module, which is made up so that it hides no other."""

_numbers = itertools.count()


@contextlib.contextmanager
def plugins(*files: str | PathLike[str]) -> Iterator[None]:
    """Add the components in these Python files to the installed ones, as `--plugin` does."""
    added = {}
    for path in dict.fromkeys(Path(file).expanduser().resolve() for file in files):
        if not path.is_file() or path.suffix.casefold() != ".py":
            raise UsageError(f"--plugin takes a Python file, and {path} is not one.")
        if path not in in_use.values():
            stem = re.sub(r"\W", "_", path.stem)
            added[f"arena_file{next(_numbers)}_{stem}"] = path
    in_use.update(added)
    try:
        yield
    finally:
        for name in added:
            del in_use[name]
            sys.modules.pop(name, None)


def environment(files: Mapping[str, Path]) -> dict[str, str]:
    """What makes a worker use these files."""
    return {VARIABLE: json.dumps(files, default=str)}


def adopt(variables: Mapping[str, str]) -> None:
    """In a worker. A file is imported only once it is needed, as it may import torch."""
    in_use.update({name: Path(path) for name, path in json.loads(variables[VARIABLE]).items()})


class _Finder:
    def find_spec(self, name: str, *_: object, **__: object) -> machinery.ModuleSpec | None:
        if name not in in_use:
            return None
        loader = machinery.SourceFileLoader(name, str(in_use[name]))
        return util.spec_from_file_location(name, in_use[name], loader=loader)


sys.meta_path.append(_Finder())

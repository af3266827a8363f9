"""What runs' folders say, even while they are being written. No plugin of theirs is needed."""

import csv
import operator
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

import arena
from arena.contracts import Array
from arena.errors import UsageError
from arena_results.comparing import essence, labels

MAX_DEPTH = 3
MAX_RUNS = 2000
_COLUMNS = ("step", "seconds", "score", "shaped_return", "outcome")


@attrs.frozen
class History:
    path: Path
    config: Mapping[str, Any]
    games: Mapping[str, Array]
    """The columns of `episodes.csv`, for the games that the agent's own policy played."""


@attrs.frozen
class Group:
    """Runs that differ only in their seeds."""

    label: str
    runs: list[History]


def read_histories(paths: Iterable[Path]) -> list[History]:
    folders: dict[Path, Path] = {}
    for path in paths:
        if not (found := list(_runs_in(path, MAX_DEPTH))):
            raise UsageError(f"{path} is not a run's folder, and holds none.")
        folders |= {each.resolve(): each for each in found}
    if len(folders) > MAX_RUNS:
        raise UsageError(f"A report takes at most {MAX_RUNS:,} runs, and got {len(folders):,}.")
    return [
        History(each, arena.read_config(each / "config.toml"), _games(each / "episodes.csv"))
        for each in folders.values()
    ]


def by_game(histories: Iterable[History]) -> dict[str, list[Group]]:
    games: dict[str, dict[str, list[History]]] = {}
    for each in histories:
        alike = games.setdefault(str(each.config.get("env")), {})
        alike.setdefault(repr(essence(each.config)), []).append(each)
    return {
        env: list(
            map(
                Group,
                labels([runs[0].config for runs in alike.values()]),
                alike.values(),
                strict=True,
            )
        )
        for env, alike in games.items()
    }


def _runs_in(folder: Path, depth: int) -> Iterator[Path]:
    if (folder / "config.toml").is_file() and (folder / "episodes.csv").is_file():
        yield folder
    elif depth and folder.is_dir():
        for each in sorted(folder.iterdir()):
            if not each.name.startswith("."):
                yield from _runs_in(each, depth - 1)


def _games(path: Path) -> dict[str, Array]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.reader(file)
            header = next(rows, [])
            if missing := [name for name in (*_COLUMNS, "stage") if name not in header]:
                raise ValueError(f"its first line names no `{missing[0]}` column")
            wanted, stage = operator.itemgetter(*map(header.index, _COLUMNS)), header.index("stage")
            # A row that is being written at this moment is short.
            whole = (wanted(row) for row in rows if len(row) == len(header) and not row[stage])
            table = np.fromiter((float(cell or "nan") for row in whole for cell in row), float)
    except (ValueError, csv.Error) as fault:
        raise UsageError(f"Can't read {path}: {fault}.") from fault
    games = dict(zip(_COLUMNS, table.reshape(-1, len(_COLUMNS)).T, strict=True))
    if not all(np.isfinite(games[name]).all() for name in _COLUMNS[:-1]):
        raise UsageError(f"Can't read {path}: a row lacks its step, seconds, score or return.")
    order = np.argsort(games["step"], kind="stable")  # A spreadsheet may have sorted it.
    return {name: column[order] for name, column in games.items()}

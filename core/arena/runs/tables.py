"""The CSV files of a run."""

import csv
import io
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.errors import UsageError
from arena.files import write_failure, write_whole

Row = Mapping[str, Any]


class Table:
    """Rows reach the file as they are added. A row with new names adds columns."""

    def __init__(self, path: Path, columns: Sequence[str], keep: int = 0) -> None:
        """Start the file, or go on after its first `keep` rows."""
        self._path = path
        self._columns = list(columns)
        self.rows = keep
        self._rewrite()

    def add(self, rows: Sequence[Row]) -> None:
        names = dict.fromkeys(_cell(name) for row in rows for name in row)
        if new := [name for name in names if name not in self._columns]:
            self._columns += new
            self._rewrite()
        safe = ({_cell(name): _cell(value) for name, value in row.items()} for row in rows)
        try:
            with self._path.open("ab") as file:
                file.write(self._encode(safe))
        except OSError as fault:
            raise write_failure(self._path, fault) from fault
        self.rows += len(rows)

    def _rewrite(self) -> None:
        body, kept = b"", 0
        if self.rows and self._path.exists():
            try:
                with self._path.open(encoding="utf-8-sig", newline="") as file:
                    reader = csv.DictReader(file)
                    found = list(reader.fieldnames or self._columns)
                    if "step" not in found:
                        raise ValueError("its first line names no `step` column")
                    self._columns = list(dict.fromkeys([*found, *self._columns]))
                    counter = itertools.count()
                    rows = zip(itertools.islice(reader, self.rows), counter, strict=False)
                    body, kept = self._encode(row for row, _ in rows), next(counter)
            except (ValueError, csv.Error) as fault:
                raise UsageError(
                    f"Can't add to {self._path}: {fault}. Restore it, or move it away."
                ) from fault
        self.rows = kept
        write_whole(self._path, self._encode([{name: name for name in self._columns}]) + body)

    def _encode(self, rows: Iterable[Row]) -> bytes:
        text = io.StringIO()
        csv.DictWriter(text, self._columns, lineterminator="\n").writerows(rows)
        return text.getvalue().encode()


def _cell(value: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value

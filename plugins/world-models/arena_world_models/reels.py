"""The data set, as reels in the run's store. Only a few are in memory at a time.

A reel holds consecutive steps of one emulator. Each row has what was seen (`frames`, or once
encoded `means` and `spreads`), the `actions` and `rewards` that followed, whether the game was
then `over`, and whether the row is the `first` of its game in this reel.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.contracts import Array, Arrays, Snapshot, Store
from arena.errors import UsageError
from arena_torch.packing import pack, unpack

REEL_BYTES = 8_000_000
"""Of frames before compression, unless that is fewer than `LEAST_ROWS`."""
LEAST_ROWS = 128
WINDOW_BYTES = 400_000_000
"""Of the reels that batches are drawn from at one time."""
SAMPLED_SHARE = 1 / 3
"""Of a window's rows, before the next is read. Neighbouring ones are nearly alike."""
HELD_OUT_EVERY = 16
COMPRESSION_LEVEL = 3


class Row(NamedTuple):
    frames: Array
    actions: Any
    rewards: float
    over: bool
    first: bool


class Reel(NamedTuple):
    name: str
    rows: int
    size: int
    """Bytes that the frames or latents take on disk."""


class Reels:
    def __init__(self, store: Store, row_shapes: Mapping[str, tuple[int, ...]]) -> None:
        """`row_shapes` are those of the columns that hold what was seen."""
        self._store, self._shapes = store, row_shapes
        self.row_bytes = sum(map(math.prod, row_shapes.values())) * (1 if self._packed else 2)
        self.longest = max(LEAST_ROWS, REEL_BYTES // self.row_bytes)
        self.all: list[Reel] = []

    @property
    def held_out(self) -> list[Reel]:
        return self.all[::HELD_OUT_EVERY]

    @property
    def training(self) -> list[Reel]:
        return [reel for place, reel in enumerate(self.all) if place % HELD_OUT_EVERY]

    @property
    def newest_first(self) -> list[Reel]:
        """In places where the same ones are held out."""
        held_out, training = self.held_out, self.training
        return [
            (training if place % HELD_OUT_EVERY else held_out).pop()
            for place in range(len(self.all))
        ]

    @property
    def _packed(self) -> bool:
        return "frames" in self._shapes

    def restore(self, snapshot: Snapshot, key: str) -> None:
        saved, chunks = snapshot.values[key], set(snapshot.chunks)
        self.all = [Reel(str(name), int(rows), int(size)) for name, rows, size in saved]
        if not all(reel.name in chunks and 0 < reel.rows <= self.longest for reel in self.all):
            raise ValueError(f"a reel must be in the store, with 1 to {self.longest:,} rows")

    def write(self, columns: Arrays) -> Reel:
        """Add the result to `all` to make it part of the data set."""
        if self._packed:
            columns = {**columns, "frames": pack(columns["frames"], COMPRESSION_LEVEL)}
        size = sum(columns[name].nbytes for name in self._shapes)
        return Reel(self._store.write(columns), len(columns["first"]), size)

    def write_rows(self, rows: Sequence[Row]) -> Reel:
        columns = dict(zip(Row._fields, map(np.array, zip(*rows, strict=True)), strict=True))
        columns["first"][0] = True
        return self.write(columns)

    def read(self, reels: Sequence[Reel]) -> Arrays:
        """One after another."""
        ends = np.cumsum([reel.rows for reel in reels])
        frames = np.empty((ends[-1], *self._shapes["frames"]) if self._packed else 0, np.uint8)
        chunks = [dict(self._store.read(reel.name)) for reel in reels]
        for reel, chunk, end in zip(reels, chunks, ends, strict=True):
            if self._packed:
                try:
                    unpack(chunk.pop("frames"), into=frames[end - reel.rows : end])
                except ValueError as fault:
                    raise UsageError(f"Can't use the reel {reel.name}: {fault}.") from fault
        rest = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
        return rest | {"frames": frames} if self._packed else rest

    def draw(self, reels: Sequence[Reel], rows: float, random: np.random.Generator) -> Arrays:
        """Whole reels at random, until they hold `rows` or fill a window."""
        order = [reels[place] for place in random.permutation(len(reels)).tolist()]
        wanted = min(rows, WINDOW_BYTES / self.row_bytes)
        return self.read(order[: np.cumsum([reel.rows for reel in order]).searchsorted(wanted) + 1])

    def windows(self, random: np.random.Generator) -> Iterator[tuple[Arrays, float]]:
        """Draws of the training reels, for ever, each with how many rows to sample from it."""
        total = sum(reel.rows for reel in self.training)
        while True:
            rows = len((window := self.draw(self.training, total, random))["first"])
            yield window, math.inf if rows == total else rows * SAMPLED_SHARE
            del window  # Before the next is read.


def around(first: Array, rows: Array, before: int, after: int) -> tuple[Array, Array]:
    """The rows `(before + after, rows)` about each of these, and which are in the same game."""
    wanted = rows + np.arange(-before, after)[:, None]
    found = wanted.clip(0, len(first) - 1)
    games = first[found].cumsum(0)
    return found, (found == wanted) & (games == games[before])

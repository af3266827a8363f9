"""Turns the lines of levels.txt into columns of blocks, and enemies."""

import enum
import re
from pathlib import Path

import numpy as np

ROWS, MAX_COLUMNS, SIZE = 14, 512, 16
ACTS = 6
RUN_OUT = 14
"""Columns from the flag to the level's edge."""

Block = enum.IntEnum(
    "Block",
    "AIR SOIL TURF RISE_LOW RISE_HIGH FALL_HIGH FALL_LOW WALL "
    "SPIKES THORNS SPRING SLEEPING_SPRING SWITCH PRESSED_SWITCH GEM POLE FLAG",
    start=0,
)
Enemy = enum.IntEnum("Enemy", "BEETLE URCHIN WASP", start=0)

SURFACES = np.full((len(Block), SIZE), SIZE)
"""For each block, the first solid row in each of its columns of pixels."""
SURFACES[[Block.SOIL, Block.TURF, Block.WALL]] = 0
SURFACES[[Block.RISE_LOW, Block.RISE_HIGH]] = (15 - np.arange(32) // 2).reshape(2, SIZE)
SURFACES[[Block.FALL_HIGH, Block.FALL_LOW]] = (np.arange(32) // 2).reshape(2, SIZE)


class Course:
    """Built from left to right. Each piece of levels.txt is a method, which takes its number."""

    def __init__(self, number: int, line: str) -> None:
        self.zone, self.act = divmod(number, ACTS)
        self.name, self.kind, *pieces = line.split()
        self.columns: list[list[int]] = []
        self.enemies: list[tuple[int, int, int]] = []
        self.height = 3
        for piece in pieces:
            name, size = re.findall(r"([a-z]*)(\d*)", piece)[0]
            getattr(self, name or "flat")(int(size or 1))
        self.end = len(self.columns) * SIZE
        self._add(1, Block.POLE, Block.POLE, Block.FLAG)
        self.flat(RUN_OUT - 1)
        assert len(self.columns) <= MAX_COLUMNS

    @property
    def contest_line(self) -> str:
        test = ", test = true" if self.kind == "test" else ""
        return (
            f'"{self.name}" = {{ zone = {self.zone}, act = {self.act}, end = {self.end}{test} }}\n'
        )

    def flat(self, width: int) -> None:
        self._add(width)

    def pit(self, width: int) -> None:
        self.columns += [[Block.AIR] * ROWS] * width

    def up(self, rows: int) -> None:
        self.height += rows

    def down(self, rows: int) -> None:
        self.height -= rows

    def climb(self, rows: int) -> None:
        for _ in range(rows):
            self._ramp(Block.RISE_LOW, Block.RISE_HIGH)
            self.height += 1

    def slope(self, rows: int) -> None:
        for _ in range(rows):
            self.height -= 1
            self._ramp(Block.FALL_HIGH, Block.FALL_LOW)

    def spikes(self, width: int) -> None:
        self._add(width, Block.SPIKES)

    def thorns(self, width: int) -> None:
        self._add(width, *[Block.AIR] * 3, Block.THORNS, *[Block.WALL] * ROWS)

    def tunnel(self, width: int) -> None:
        self._add(width, Block.AIR, *[Block.WALL] * ROWS)

    def gem(self, _: int) -> None:
        self._add(1, Block.AIR, Block.AIR, Block.GEM)

    def spring(self, gap: int) -> None:
        self._add(2, Block.SPRING)
        self.flat(1)
        self.pit(gap)

    def gate(self, _: int) -> None:
        """A wall too high to jump. The switch at its foot wakes a spring further back."""
        self._add(2, Block.SLEEPING_SPRING)
        self.flat(2)
        self._add(1, Block.SWITCH)
        self._add(2, *[Block.WALL] * 6)

    def beetle(self, _: int) -> None:
        self._patrol(Enemy.BEETLE, above=0)

    def urchin(self, _: int) -> None:
        self._patrol(Enemy.URCHIN, above=0)

    def wasp(self, _: int) -> None:
        self._patrol(Enemy.WASP, above=40)

    def _patrol(self, enemy: Enemy, above: int) -> None:
        self.flat(2)
        self.enemies.append((len(self.columns) * SIZE, (ROWS - self.height) * SIZE - above, enemy))
        self.flat(2)

    def _ramp(self, *halves: Block) -> None:
        for half in halves:
            self._add(1, half, surface=Block.SOIL)

    def _add(self, width: int, *above: Block, surface: Block = Block.TURF) -> None:
        upwards = [*[Block.SOIL] * (self.height - 1), surface, *above, *[Block.AIR] * ROWS]
        self.columns += [[int(block) for block in reversed(upwards[:ROWS])]] * width


def read(path: Path) -> list[Course]:
    """A level may go on over indented lines."""
    text = re.sub(r"(?m)^#.*", "", path.read_text()).replace("\n ", " ")
    return [Course(number, line) for number, line in enumerate(filter(None, text.splitlines()))]

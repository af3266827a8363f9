"""Draws Dash's pictures, and packs them as the Genesis wants them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dash.levels import SURFACES, Block
from lettering import Picture, letters

Grid = NDArray[np.int64]
Mask = NDArray[np.bool_]
Words = NDArray[np.uint16]

# Sprites and blocks share one palette, whose last four colours depend on the look.
INK, WHITE, ORANGE, RUST, YELLOW, RED, GREEN, VIOLET, STEEL, SLATE, CYAN = range(1, 12)
TOP, LIGHT, DARK, MASONRY = range(12, 16)
FIXED_COLOURS = [0x000, 0x001, 0xEEE, 0xEA2, 0xA40, 0xEE4, 0xE22, 0x4C4, 0x62A, 0xACC, 0x446, 0x6EE]
POSES = (
    *("STAND", "RUN_A", "RUN_B", "CROUCH", "BALL_A", "BALL_B", "HURT"),
    *("BEETLE_A", "BEETLE_B", "URCHIN_A", "URCHIN_B", "WASP_A", "WASP_B"),
)


class Look(NamedTuple):
    ground: tuple[int, ...]
    """Colours, as three hex digits, for TOP, LIGHT, DARK and MASONRY."""
    backdrop: tuple[int, ...]
    """Three of sky, then its ornaments, the far skyline and the near one."""
    pattern: Callable[[Grid, Grid], Mask]
    skyline: Callable[[Grid], Grid]
    ornament: Callable[[Grid, Grid], Mask]


def zigzag(x: Grid, period: int) -> Grid:
    return np.asarray(abs(x % period - period // 2))


def clouds(x: Grid, y: Grid) -> Mask:
    x, y = x % 128, y - x // 128 * 22
    return np.asarray(
        ((x - 40) ** 2 + 9 * (y - 34) ** 2 < 700) | ((x - 46) ** 2 + 3 * (y - 27) ** 2 < 220)
    )


def stars(x: Grid, y: Grid) -> Mask:
    return np.asarray((x * x * 7 + y * y * 13 + x * y) % 397 == 5)


def disc(x: Grid, y: Grid) -> Mask:
    return np.asarray((x - 170) ** 2 + (y - 52) ** 2 < 420)


LOOKS = {
    "Meadow": Look(
        (0x282, 0x642, 0x420, 0x444),
        (0x8AE, 0x8CE, 0xACE, 0xEEE, 0x8CA, 0x8A8),
        lambda x, y: (x + y // 4 * 5) % 8 + y % 4 < 3,
        lambda x: (zigzag(x, 128) ** 2) // 130,
        clouds,
    ),
    "Cavern": Look(
        (0xCCE, 0x88A, 0x668, 0xAAA),
        (0x002, 0x002, 0x024, 0x224, 0x024, 0x224),
        lambda x, y: zigzag(x + y, 16) + zigzag(y, 8) < 4,
        lambda x: 2 * zigzag(x, 32) + zigzag(x, 128) // 3,
        lambda x, y: y < 2 * zigzag(x, 16) + zigzag(x + 20, 64),
    ),
    "Dunes": Look(
        (0x842, 0x622, 0x402, 0x624),
        (0xE86, 0xEA6, 0xEC8, 0xEEA, 0xCA8, 0xC86),
        lambda x, y: (y + zigzag(x, 16) // 3) % 8 < 2,
        lambda x: zigzag(x, 256) // 4 + zigzag(x, 64) // 4,
        disc,
    ),
    "Harbour": Look(
        (0xECA, 0xA86, 0x864, 0xCA8),
        (0x004, 0x004, 0x206, 0xAAC, 0x226, 0x024),
        lambda x, y: (y % 8 == 0) | ((x + y // 8 * 8) % 16 == 0),
        lambda x: (x % 256 // 16) ** 3 % 11 * 5,
        stars,
    ),
    "Glacier": Look(
        (0x248, 0x226, 0x024, 0x246),
        (0xACC, 0xCCE, 0xCEE, 0xEEE, 0xAAE, 0x8AC),
        lambda x, y: (x - y) % 16 < 4,
        lambda x: zigzag(x, 128) * 3 // 4 + zigzag(x, 16),
        stars,
    ),
    "Foundry": Look(
        (0xEC4, 0x8A8, 0x686, 0xACA),
        (0x200, 0x200, 0x420, 0x620, 0x222, 0x422),
        lambda x, y: (x % 16 == 0) | (y % 16 == 0) | ((x % 8 == 4) & (y % 8 == 4)),
        lambda x: np.where(x % 64 < 10, 0, 30 + x % 32 // 2),
        clouds,
    ),
}


class Canvas:
    def __init__(self, size: int) -> None:
        self.picture: Picture = np.zeros((size, size), np.uint8)
        self.y, self.x = np.mgrid[:size, :size]

    def fill(self, mask: Mask, colour: int, outline: bool = True) -> None:
        if outline:
            wide = np.pad(mask, 1)
            self.picture[wide[2:, 1:-1] | wide[:-2, 1:-1] | wide[1:-1, 2:] | wide[1:-1, :-2]] = INK
        self.picture[mask] = colour

    def oval(self, x: int, y: int, across: int, down: int) -> Mask:
        away = ((self.x - x) * down) ** 2 + ((self.y - y) * across) ** 2
        return np.asarray(away <= (across * down) ** 2)


def sprite(pose: str) -> Picture:
    """32 by 32, facing right, with its feet at the bottom. The player is a pill bug."""
    art = Canvas(32)
    x, y, stride = art.x, art.y, 2 if pose.endswith("_B") else 0
    kind = pose.partition("_")[0]
    if kind == "BALL":
        art.fill(ball := art.oval(16, 23, 8, 7), ORANGE)
        art.fill(ball & ((x + y if stride else x - y) % 6 < 2), WHITE, outline=False)
    elif kind == "BEETLE":
        art.fill((y > 26) & (abs(x - 16) < 10) & ((x + stride) % 5 < 2), SLATE)
        art.fill(art.oval(15, 26, 11, 11) & (y < 28), GREEN)
        art.fill(art.oval(26, 24, 4, 3), WHITE)
    elif kind == "URCHIN":
        dx, dy = x - 16, y - 20
        spines = (dx * dy == 0) | (abs(abs(dx) - abs(dy)) < 2)
        art.fill(spines & art.oval(16, 20, 12 - stride // 2, 11), WHITE)
        art.fill(art.oval(16, 20, 7, 7), VIOLET)
    elif kind == "WASP":
        art.fill(art.oval(15, 13 + stride, 4, 6 - stride), WHITE)
        art.fill(body := art.oval(16, 24, 12, 6), YELLOW)
        art.fill(body & (x % 6 < 3), INK, outline=False)
    else:
        top = 8 if kind == "CROUCH" else 0
        for foot in (11 - stride * 2, 20 + stride * 2) if kind != "RUN" or stride else (15, 17):
            art.fill(art.oval(foot, 29, 4, 2), WHITE)
        art.fill(shell := art.oval(15, 18 + top * 3 // 4, 8, 10 - top // 2), ORANGE)
        art.fill(shell & (y % 5 == 0), RUST, outline=False)
        art.fill(art.oval(20, 9 + top * 3 // 2, 6, 5), RED if kind == "HURT" else WHITE)
        art.fill(art.oval(23, 8 + top * 3 // 2, 1, 2), INK, outline=False)
    return art.picture


def block(kind: Block, look: Look) -> Picture:
    art = Canvas(16)
    x, y = art.x, art.y
    depth = y - SURFACES[kind]
    if kind == Block.WALL:
        art.picture[:] = np.where((y % 8 == 7) | ((x + y // 8 * 8) % 16 == 15), DARK, MASONRY)
    elif (depth >= 0).any():
        art.picture[depth >= 0] = np.where(look.pattern(x, y), DARK, LIGHT)[depth >= 0]
        art.picture[(depth >= 0) & (depth < 5) & (kind != Block.SOIL)] = TOP
    elif kind in (Block.SPIKES, Block.THORNS):
        art.fill(2 * abs(2 * x - 15) <= 2 * y, SLATE)
        art.fill((2 * abs(2 * x - 15) <= 2 * y) & (x < 8), WHITE, outline=False)
        return art.picture if kind == Block.SPIKES else art.picture[::-1]
    elif kind in (Block.SPRING, Block.SLEEPING_SPRING):
        top = 2 if kind == Block.SPRING else 12
        art.fill((y > top) & (zigzag(y, 4) * 3 + 3 < x) & (x < zigzag(y, 4) * 3 + 8), STEEL)
        art.fill(abs(y - top - 1) < 2, YELLOW if kind == Block.SPRING else SLATE)
    elif kind in (Block.SWITCH, Block.PRESSED_SWITCH):
        pressed = kind == Block.PRESSED_SWITCH
        art.fill(art.oval(8, 15, 6, 2 if pressed else 9), GREEN if pressed else RED)
    elif kind == Block.GEM:
        art.fill(abs(x - 8) + abs(y - 8) < 7, CYAN)
    elif kind in (Block.POLE, Block.FLAG):
        art.fill((x > 0) & (x < 3), STEEL)
        art.fill((kind == Block.FLAG) & (x > 2) & (2 * abs(y - 7) < 15 - x), RED)
    return art.picture


def backdrop(look: Look) -> Picture:
    y, x = np.mgrid[:224, :256]
    picture: Picture = (1 + ((y + (x + y) % 2 * 8) // 48).clip(0, 2)).astype(np.uint8)
    picture[look.ornament(x, y)] = 4
    picture[y > 96 + look.skyline(x)] = 5
    picture[y > 136 + look.skyline(x + 88) * 2 // 3] = 6
    return picture


def cells(picture: Picture) -> Words:
    """Cells of 8 by 8, a column of them at a time, each as 16 words of four pixels."""
    pieces = picture.reshape(-1, 8, picture.shape[1] // 8, 8).transpose(2, 0, 1, 3)
    return np.asarray(pieces.reshape(-1, 16, 4) @ [4096, 256, 16, 1], np.uint16)


def palette(colours: list[int]) -> Words:
    rgb = np.array([*colours, *[0] * (16 - len(colours))])
    return np.asarray((rgb >> 8 | rgb & 0xF0 | (rgb & 15) << 8) & 0xEEE, np.uint16)


def fixed_cells() -> Words:
    """The letters, each at its ASCII code, and then the poses."""
    pictures = [letters(WHITE, INK).reshape(-1, 8), *map(sprite, POSES)]
    return np.concatenate([cells(picture) for picture in pictures]).ravel()


def look_data(look: Look) -> Words:
    """Two palettes; the backdrop's map, by columns; then the blocks' cells and the backdrop's."""
    scenery, numbers = np.unique(cells(backdrop(look)), axis=0, return_inverse=True)
    parts = [
        palette([*FIXED_COLOURS, *look.ground]),
        palette([0, *look.backdrop]),
        numbers.astype(np.uint16),
        *(cells(block(kind, look)) for kind in Block),
        scenery,
    ]
    return np.concatenate([part.ravel() for part in parts])

"""Draws Dojo's pictures, and packs them as the SNES wants them."""

import numpy as np
from numpy.typing import NDArray

from lettering import Picture, letters

# Joints of a fighter who faces right, as x,y on a sprite of 64 by 128: head, chest, hip, then the
# far elbow, hand, knee and foot, and the near ones.
POSES = {
    "stand": "24,42 22,57 21,86  30,68 37,58 15,104 10,123  25,73 36,68 29,103 31,123",
    "stride": "25,42 23,57 22,86  31,68 38,58 25,104 17,123  26,73 37,68 24,104 25,123",
    "crouch": "27,74 23,88 15,108  31,98 39,92 12,120 5,123  25,103 36,102 32,108 31,123",
    "block high": "17,45 18,59 20,86  34,58 35,36 14,104 8,123  31,63 39,42 29,103 31,123",
    "block low": "18,76 18,89 15,108  34,92 36,74 12,120 5,123  35,100 41,118 30,110 29,123",
    "open": "43,70 33,74 16,88  36,90 38,106 13,105 7,123  30,91 30,108 27,104 27,123",
    "airborne": "26,48 23,62 19,87  33,66 40,56 31,92 21,104  12,70 7,60 35,84 33,103",
    "reeling": "8,50 13,63 24,88  25,60 34,50 22,106 14,123  24,70 36,68 35,103 39,123",
    "high punch, wind-up": "17,41 17,56 20,86  28,62 37,56 14,104 8,123  5,46 6,27 30,103 33,123",
    "high punch": "31,43 28,57 22,86  22,70 30,68 14,104 6,123  43,53 59,50 33,103 33,123",
    "low punch, wind-up": "19,63 18,77 19,100  29,84 37,80 11,112 5,123  5,84 5,99 33,105 34,123",
    "low punch": "33,66 29,79 19,100  23,90 30,90 11,112 5,123  44,91 59,99 33,107 33,123",
    "high kick, wind-up": "11,42 14,57 20,86  7,68 13,74 19,104 17,123  24,48 27,32 37,66 42,84",
    "high kick": "8,47 12,60 23,84  6,72 12,79 21,104 18,123  22,56 28,48 42,68 59,50",
    "low kick, wind-up": "35,80 27,90 15,103  35,105 39,122 27,111 24,123  22,78 14,68 7,112 4,98",
    "low kick": "12,78 14,91 22,110  7,105 5,122 14,116 18,123  24,92 32,86 41,116 59,121",
}
OUTLINE, SUIT, SHADE, SKIN, BELT = 1, 2, 3, 4, 5
SUITS = [0xE8E8E8, 0xF8F0D0, 0xC0F0C0, 0xF8E090, 0xC0E0F8, 0xF8C8D8, 0xD8D0F8, 0x700818]

HALL_COLOURS = [
    *(0x6870A8, 0x9880A8, 0xD09890, 0xF0C080),  # Sky, from the top.
    *(0x585880, 0x486068, 0x383038, 0x684830, 0x886040),  # Hills, ink and wood.
    *(0xB0A080, 0xC84830, 0x909860, 0x788050, 0xA07850),  # Paper, lanterns, mats and boards.
]
TEXT_COLOURS = [0, 0xF8F8F8, 0x181820, 0x60E060]


def fighter(joints: str) -> Picture:
    points = [complex(*map(int, joint.split(","))) for joint in joints.split()]
    head, chest, hip, far, near = *points[:3], points[3:7], points[7:]
    picture = np.zeros((128, 64), np.uint8)
    grid = np.arange(64) + 1j * np.arange(128)[:, None]

    def limb(path: list[complex], radius: float, colour: int) -> None:
        gaps = []
        for a, b in zip(path, path[1:] or path, strict=False):
            along = ((grid - a) / (b - a)).real.clip(0, 1) if a != b else 0
            gaps.append(abs(grid - a - along * (b - a)))
        gap = np.min(gaps, axis=0)
        # Radii fall between the distances that pixels can have, so rounding never decides.
        picture[gap < radius + 1.0137] = OUTLINE
        picture[gap < radius + 0.0137] = colour

    def side(elbow: complex, hand: complex, knee: complex, foot: complex, colour: int) -> None:
        limb([hip, knee, foot], 4.5, colour)
        limb([foot, foot + 2], 3, SKIN)
        limb([chest, elbow, hand], 3.5, colour)
        limb([hand], 4, SKIN)

    side(far[0], far[1], far[2], far[3], SHADE)
    limb([chest, hip], 8, SUIT)
    limb([head], 7, SKIN)
    limb([head - 7 - 3j, head + 6 - 3j], 1, BELT)
    limb([head + 4 + 1j], 0, OUTLINE)
    side(near[0], near[1], near[2], near[3], SUIT)
    limb([hip - 7 - 4j, hip + 7 - 4j], 1.5, BELT)
    return picture


def hall() -> Picture:
    far_hill, near_hill, ink, dark_wood, wood, paper, lantern, mat, seam, board = range(5, 15)
    y, x = np.mgrid[:224, :256]

    def zigzag(period: int, shift: int = 0) -> NDArray[np.int64]:
        return np.asarray(abs((x + shift) % period - period // 2))

    picture: Picture = (1 + ((y - 34 + (x + y) % 2 * 6) // 22).clip(0, 3)).astype(np.uint8)
    picture[(x - 150) ** 2 + (y - 78) ** 2 < 190] = 4
    picture[y > 72 + zigzag(110, 50) * 2 // 3 + zigzag(14) // 2] = far_hill
    picture[y > 112 + zigzag(70) // 3 + zigzag(6)] = near_hill
    screens = abs(x - 128) > 76
    picture[screens] = paper
    picture[screens & ((x % 13 == 0) | (y % 18 == 0))] = wood
    picture[y > 140] = wood
    picture[(y > 140) & ((x % 16 == 0) | (y < 144) | (y > 172))] = dark_wood
    picture[abs(abs(x - 128) - 76) < 5] = dark_wood
    picture[abs(abs(x - 128) - 76) < 2] = wood
    picture[y > 176] = mat
    picture[(y > 176) & (((x - 128) * 60 // (y + 1 - 116).clip(1) % 48 < 1) | (y == 192))] = seam
    picture[y > 210] = board
    picture[(y > 210) & ((y % 6 == 1) | ((x + y // 6 * 23) % 56 == 0))] = dark_wood
    picture[y < 34] = dark_wood
    picture[(y < 34) & ((y > 30) | (y < 4) | (x % 32 < 2))] = ink
    for middle in (24, 88, 168, 232):
        picture[(x == middle) & (y > 33) & (y < 44)] = ink
        ball = 4 * (x - middle) ** 2 + 3 * (y - 52) ** 2 < 300
        picture[ball] = np.where(y % 4, lantern, ink)[ball]
    return picture


def font() -> Picture:
    tiles = letters(ink=1, shadow=2)
    for filled in range(9):
        tiles[1 + filled] = 2
        tiles[1 + filled, 1:7, :filled] = 3
    return tiles.reshape(-1, 8)


def planar(picture: Picture, depth: int) -> bytes:
    """Tiles of 8 by 8, row by row, each as pairs of bit planes."""
    tiles = picture.reshape(-1, 8, picture.shape[1] // 8, 8).swapaxes(1, 2).reshape(-1, 8, 8)
    planes = np.stack([np.packbits(tiles >> bit & 1, axis=2)[..., 0] for bit in range(depth)], 1)
    return planes.reshape(-1, depth // 2, 2, 8).swapaxes(2, 3).tobytes()


def words(values: object) -> bytes:
    return np.asarray(values, "<u2").tobytes()


def colours() -> bytes:
    table = np.zeros(256, int)
    table[:4] = TEXT_COLOURS
    table[17:31] = HALL_COLOURS
    for number, suit in enumerate(SUITS):
        at, shade = 129 + 16 * number, suit - (suit >> 2 & 0x3F3F3F)
        table[at : at + 5] = [0x101018, suit, shade, 0xE0A878, 0x282838]
    return words(table >> 19 & 31 | (table >> 11 & 31) << 5 | (table >> 3 & 31) << 10)


def files() -> dict[str, bytes]:
    hall_map, text_map = np.arange(1024) % 896 | 1 << 10, np.full(1024, 1 << 13)
    sprites = (np.hstack(np.vsplit(fighter(joints), 2)) for joints in POSES.values())
    return {
        "colours.bin": colours(),
        "font.bin": planar(font(), 2),
        "hall.bin": planar(hall(), 4) + words(hall_map) + words(text_map),
        "poses.bin": b"".join(planar(sprite, 4) for sprite in sprites),
    }

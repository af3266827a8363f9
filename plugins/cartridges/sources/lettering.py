"""The letters that both games write with."""

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

# Glyphs of 3 by 5, one octal digit for each row.
GLYPHS = dict(
    zip(
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        """75557 26227 71747 71317 55711 74717 74757 71122 75757 75717 25755 65656 34443 65556
        74647 74644 34553 55755 72227 11152 55655 44447 57755 65555 25552 65644 25563 65655 34216
        72222 55557 55552 55775 55255 55222 71247""".split(),  # noqa: SIM905
        strict=True,
    )
)


def letters(ink: int, shadow: int) -> Picture:
    """96 tiles of 8 by 8, each at its ASCII code."""
    tiles = np.zeros((96, 8, 8), np.uint8)
    for letter, rows in GLYPHS.items():
        bits = np.array([[int(row) >> shift & 1 for shift in (2, 1, 0)] for row in rows], bool)
        shape = bits[[0, 1, 1, 2, 3, 3, 4]].repeat(2, axis=1)
        tiles[ord(letter), 1:, 1:7][shape] = shadow
        tiles[ord(letter), :7, :6][shape] = ink
    return tiles

"""Draws a game's picture, and beside it what its player sees and presses."""

import functools
import math
import textwrap
from collections.abc import Collection, Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from arena.contracts import Array

WIDTH, HEIGHT, MARGIN, LINE = 208, 420, 8, 22
SEEN_SIDE = 96
SMALLEST_SIDE = 160
BACK, DIM, TEXT, LIT = "#14181f", "#2c3440", "#d8dee8", "#f2b632"


def enlarged(frame: Array, scale: int) -> Array:
    """A tiny game's frames are first brought up to about a console's size."""
    factor = scale * math.ceil(SMALLEST_SIDE / max(frame.shape[:2]))
    return frame.repeat(factor, 0).repeat(factor, 1)


def with_panel(
    picture: Array,
    heading: str,
    buttons: Mapping[str, str],
    pressed: Collection[str],
    observation: Array | None = None,
) -> Array:
    """`buttons` gives each one's caption."""
    height, width, _ = picture.shape
    canvas = Image.new("RGB", (width + WIDTH, max(height, HEIGHT)), BACK)
    canvas.paste(Image.fromarray(picture), (0, (canvas.height - height) // 2))
    pen, left, top = ImageDraw.Draw(canvas), width + MARGIN, MARGIN

    def write(text: str, x: int, y: int, colour: str = TEXT) -> None:
        pen.bitmap((x, y), _lettering(text), colour)

    for line in heading.splitlines():
        write(line, left, top)
        top += LINE
    for place, (button, caption) in enumerate(buttons.items()):
        x, y, lit = left + place % 2 * SEEN_SIDE, top + place // 2 * LINE, button in pressed
        pen.rounded_rectangle((x, y, x + SEEN_SIDE - 4, y + LINE - 4), 4, LIT if lit else DIM)
        write(caption, x + 5, y + 1, BACK if lit else TEXT)
    top += math.ceil(len(buttons) / 2) * LINE + MARGIN

    if observation is not None:
        write("It sees", left, top)
        if observation.dtype == np.uint8 and observation.ndim >= 3:
            for place, frame in enumerate(observation[-4:]):
                small = Image.fromarray(frame).resize(
                    (SEEN_SIDE - 4,) * 2, Image.Resampling.NEAREST
                )
                canvas.paste(
                    small, (left + place % 2 * SEEN_SIDE, top + LINE + place // 2 * SEEN_SIDE)
                )
        else:
            for place, line in enumerate(
                textwrap.wrap(numbers(observation[-1]), 28, max_lines=9), 1
            ):
                write(line, left, top + place * LINE)
    return np.asarray(canvas)


def score(points: float) -> str:
    return f"Score {round(points, 1):,.10g}"


def numbers(values: Array) -> str:
    return " ".join(f"{each:.3g}" for each in np.ravel(values)[:64])


@functools.lru_cache(maxsize=256)
def _lettering(text: str) -> Image.Image:
    """Setting type is slow, and most words stay from one frame to the next."""
    mask = Image.new("L", (WIDTH, LINE))
    ImageDraw.Draw(mask).text((0, 0), text, 255, _font())
    return mask


@functools.cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(13)

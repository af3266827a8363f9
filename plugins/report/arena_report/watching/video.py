"""Encodes pictures as MP4 or GIF, with the FFmpeg that comes inside PyAV."""

import io
import itertools
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import av
import numpy as np
from PIL import Image

from arena.contracts import Array

GIF_COLOURS = 255
GIF_CLOCK = 100
"""Ticks in a second. Browsers slow down a frame that lasts fewer than two."""


def encode(pictures: Iterable[Array], suffix: str, rate: float) -> tuple[bytes, int]:
    """A file that shows `rate` pictures a second, and how many frames it has."""
    gif, file, speed = (
        suffix.casefold() == ".gif",
        io.BytesIO(),
        Fraction(rate).limit_denominator(1000),
    )
    frames = _for_gif(pictures, rate) if gif else _for_mp4(pictures, speed)
    first, count = next(frames), 0
    with av.open(file, "w", format="gif" if gif else "mp4") as container:
        options = {} if gif else {"crf": "20", "preset": "veryfast"}
        stream: Any = container.add_stream("gif" if gif else "libx264", rate=speed, options=options)
        codec = stream.codec_context
        codec.width, codec.height, codec.time_base = first.width, first.height, first.time_base
        codec.pix_fmt = "pal8" if gif else "yuv420p"
        for frame in itertools.chain([first], frames):
            container.mux(stream.encode(frame))
            count += 1
        container.mux(stream.encode())
    return file.getvalue(), count


def _for_mp4(pictures: Iterable[Array], speed: Fraction) -> Iterator[av.VideoFrame]:
    for place, picture in enumerate(pictures):
        height, width, _ = picture.shape  # The codec needs even sides.
        frame = av.VideoFrame.from_ndarray(
            np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
        )
        frame.pts, frame.time_base = place, 1 / speed
        yield frame


def _for_gif(pictures: Iterable[Array], rate: float) -> Iterator[av.VideoFrame]:
    """FFmpeg's own palette is fixed. Ours has a console's exact colours, and changes as seldom as
    it can, because a frame with the last one's palette stores only the pixels that differ.
    """
    shown, colours = -2, np.zeros(0, np.uint32)
    for place, picture in enumerate(pictures):
        if (tick := round(place * GIF_CLOCK / rate)) < shown + 2:
            continue
        image = Image.fromarray(picture)
        if not image.getcolors(GIF_COLOURS):
            image = image.quantize(GIF_COLOURS, dither=Image.Dither.NONE)
        pixels = np.asarray(image.convert("RGBA")).view(np.uint32)[..., 0]
        own = np.unique(pixels)
        colours = both if len(both := np.union1d(colours, own)) <= GIF_COLOURS else own
        palette = np.zeros((256, 4), np.uint8)  # Alpha first. Those left over are transparent.
        palette[: len(colours)] = np.roll(colours[:, None].view(np.uint8), 1, axis=1)
        indices = colours.searchsorted(pixels).astype(np.uint8)
        frame = av.VideoFrame.from_ndarray((indices, palette), "pal8")
        frame.pts, frame.time_base, shown = tick, Fraction(1, GIF_CLOCK), tick
        yield frame

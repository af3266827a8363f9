"""Frames, compressed without loss for a run's store."""

import numpy as np
import zstandard

from arena.contracts import Array


def pack(frames: Array, level: int = 1) -> Array:
    return np.frombuffer(zstandard.compress(np.ascontiguousarray(frames).data, level), np.uint8)


def unpack(packed: Array, into: Array) -> None:
    """Fill an array of the size that is expected, whatever size the data claims."""
    try:
        reader = zstandard.ZstdDecompressor().stream_reader(packed.data)
        whole = reader.readinto(into.data) == into.nbytes and not reader.read(1)
    except zstandard.ZstdError:
        whole = False
    if not whole:
        raise ValueError(f"a chunk doesn't hold frames of {into.shape}")

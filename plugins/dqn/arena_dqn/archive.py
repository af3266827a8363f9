"""Keeps a replay in the run's store. Each save writes only what is new since the last."""

from typing import Any

import numpy as np
import torch

from arena.contracts import Array, Store
from arena_dqn.replay import Replay
from arena_torch.packing import pack, unpack

CHUNK_BYTES = 32_000_000
"""Of frames before compression. It bounds the memory that saving and loading take."""


class Archive:
    def __init__(self, replay: Replay, store: Store) -> None:
        self._replay, self._store = replay, store
        self._saved = np.zeros(replay.count, np.int64)
        self.chunks: dict[str, list[int]] = {}
        """Oldest first, each with the last position that it holds of each game, or -1."""

    def save(self) -> dict[str, Any]:
        replay = self._replay
        oldest = np.maximum(replay.heads + 1 - replay.length, 0)
        # From the head that was saved last time, whose step has been taken since.
        starts = np.maximum(self._saved, oldest)
        games = np.repeat(np.arange(replay.count), replay.heads + 1 - starts)
        positions = np.concatenate(list(map(np.arange, starts, replay.heads + 1, strict=True)))
        size = max(1, CHUNK_BYTES // replay.frames[0].nbytes)
        for at in range(0, len(games), size):
            self._write(games[at : at + size], positions[at : at + size])
        self._saved = np.maximum(replay.heads, 0)
        self.chunks = {name: last for name, last in self.chunks.items() if (last >= oldest).any()}
        return {
            "length": replay.length,
            "heads": replay.heads.tolist(),
            "chunks": dict(self.chunks),
        }

    def load(self, saved: dict[str, Any]) -> None:
        replay = self._replay
        if saved["length"] != replay.length:
            raise ValueError(f"its replay has {saved['length']} slots a game, not {replay.length}")
        replay.heads[:] = np.reshape(saved["heads"], replay.count)
        self._saved = np.maximum(replay.heads, 0)
        self.chunks = dict(saved["chunks"])
        for name in self.chunks:
            chunk = self._store.read(name)
            slots = replay.slots(chunk["games"], chunk["positions"])
            if len(slots) > len(replay.frames):
                raise ValueError(f"{name} holds more than the replay does")
            frames = torch.empty(
                (len(slots), *replay.frames.shape[1:]), dtype=replay.frames.dtype
            ).numpy()
            unpack(chunk["frames"], into=frames)
            replay.frames[slots] = torch.from_numpy(frames).to(slots.device)
            replay.records[slots] = torch.tensor(chunk["records"], device=slots.device)

    def _write(self, games: Array, positions: Array) -> None:
        slots = self._replay.slots(games, positions)
        frames = self._replay.frames.index_select(0, slots).cpu().numpy()
        name = self._store.write(
            {
                "games": games,
                "positions": positions,
                "records": self._replay.records[slots].cpu().numpy(),
                "frames": pack(frames),
            }
        )
        last = np.full(self._replay.count, -1)
        np.maximum.at(last, games, positions)
        self.chunks[name] = last.tolist()

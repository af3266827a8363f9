"""Checkpoints: write-once safetensors files, and one JSON manifest that lists them.

Replacing the manifest is what commits a checkpoint, so a kill at any moment leaves a whole one.
"""

import json
import re
import uuid
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs
import cattrs
import numpy as np
import safetensors.numpy

from arena import machine
from arena.contracts import Arrays, Snapshot, Spaces
from arena.errors import ArenaError, UsageError
from arena.files import PARTIAL, write_whole
from arena.runs.layers import FORMAT, check_format
from arena.runs.progress import Tally

MAX_MANIFEST_BYTES = 50_000_000
_FILE_NAME = r"[a-z]+-[0-9a-f]{12}\.safetensors"


@attrs.frozen
class Seal:
    """What tells a whole file from a damaged one."""

    name: str = attrs.field(validator=attrs.validators.matches_re(_FILE_NAME))
    size: int
    crc32: int


@attrs.frozen
class Manifest:
    format: int
    tally: Tally
    rows: dict[str, int]
    """How long each table was."""
    spaces: dict[str, str]
    """What the weights take in and choose among."""
    policy: Seal
    state: Seal
    chunks: list[Seal]
    values: dict[str, Any]

    def require_spaces(self, spaces: Spaces, env: str) -> None:
        for what, now in _outline(spaces).items():
            if (then := self.spaces.get(what)) != now:
                raise UsageError(f"This run learnt with the {what} {then}, but {env} has {now}.")


class Shelf:
    """A folder of write-once array files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.seals: dict[str, Seal] = {}

    def write(self, arrays: Arrays, kind: str = "chunk") -> str:
        # safetensors takes an array's memory as it lies, whatever its strides say.
        packed = {key: np.asarray(array, order="C") for key, array in arrays.items()}
        content = safetensors.numpy.save(packed)
        name = f"{kind}-{uuid.uuid4().hex[:12]}.safetensors"
        self._put(name, content)
        return name

    def copy(self, other: Shelf, name: str) -> None:
        self._put(name, other._content(name))

    def read(self, name: str) -> Arrays:
        try:
            return safetensors.numpy.load(self._content(name))
        except (KeyError, ValueError, safetensors.SafetensorError) as fault:
            raise _damaged(self._folder / name, fault) from fault

    def _put(self, name: str, content: bytes) -> None:
        self._folder.mkdir(exist_ok=True)
        write_whole(self._folder / name, content)
        self.seals[name] = Seal(name, len(content), zlib.crc32(content))

    def _content(self, name: str) -> bytes:
        path = self._folder / name
        try:
            seal = self.seals[name]
            if (size := path.stat().st_size) != seal.size or not path.is_file():
                raise ValueError(f"it has {size:,} bytes instead of {seal.size:,}")
            if 2 * size > machine.free_memory():
                raise ValueError(f"its {size:,} bytes don't fit in memory")
            content = path.read_bytes()
            if zlib.crc32(content) != seal.crc32:
                raise ValueError("its checksum is wrong")
        except (OSError, KeyError, ValueError) as fault:
            raise _damaged(path, fault) from fault
        return content

    def expect(self, seals: Iterable[Seal]) -> None:
        self.seals = {seal.name: seal for seal in seals}

    def keep_only(self, seals: Iterable[Seal]) -> None:
        self.expect(seals)
        for path in self._folder.glob("*"):
            ours = re.fullmatch(_FILE_NAME, path.name.removesuffix(PARTIAL))
            if ours and path.name not in self.seals:
                path.unlink()


class Checkpoints:
    def __init__(self, run: Path) -> None:
        self.path = run / "checkpoints" / "latest.json"
        self.store = Shelf(run / "agent")
        self._shelf = Shelf(self.path.parent)

    def save(self, snapshot: Snapshot, tally: Tally, rows: dict[str, int], spaces: Spaces) -> None:
        for name, weights in snapshot.weights.items():
            if not np.isfinite(weights).all():
                raise diverged(f"weights ({name}) are", tally.steps)
        policy = self._shelf.write(snapshot.weights, "policy")
        state = self._shelf.write(snapshot.arrays, "state")
        manifest = Manifest(
            format=FORMAT,
            tally=tally,
            rows=rows,
            spaces=_outline(spaces),
            policy=self._shelf.seals[policy],
            state=self._shelf.seals[state],
            chunks=[self.store.seals[name] for name in snapshot.chunks],
            values=dict(snapshot.values),
        )
        write_whole(self.path, json.dumps(attrs.asdict(manifest), indent=1).encode())
        self._shelf.keep_only([manifest.policy, manifest.state])
        self.store.keep_only(manifest.chunks)

    def manifest(self) -> Manifest:
        try:
            if self.path.stat().st_size > MAX_MANIFEST_BYTES or not self.path.is_file():
                raise ValueError(f"it is not a file of at most {MAX_MANIFEST_BYTES:,} bytes")
            document = json.loads(self.path.read_bytes())
            check_format(document["format"], self.path)
            manifest = cattrs.Converter(detailed_validation=False).structure(document, Manifest)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as e:
            raise _damaged(self.path, e) from e
        self._shelf.expect([manifest.policy, manifest.state])
        self.store.expect(manifest.chunks)
        return manifest

    def policy(self) -> tuple[Manifest, Arrays]:
        """The latest weights, even of a run that is replacing its checkpoint at this moment."""
        while True:
            manifest = self.manifest()
            try:
                return manifest, self._shelf.read(manifest.policy.name)
            except UsageError:
                if self.manifest().policy == manifest.policy:
                    raise

    def load(self) -> tuple[Manifest, Snapshot]:
        manifest, weights = self.policy()
        arrays = self._shelf.read(manifest.state.name)
        return manifest, Snapshot(weights, arrays, manifest.values, tuple(self.store.seals))


def diverged(what: str, step: int) -> ArenaError:
    return ArenaError(
        f"The agent's {what} NaN or infinite at step {step:,}. The last good checkpoint is kept. "
        "A lower learning rate, or smaller rewards, may help."
    )


def _outline(spaces: Spaces) -> dict[str, str]:
    return {
        "observations": f"{spaces.observation.shape} of {spaces.observation.dtype}",
        "actions": ", ".join(spaces.action_names) or str(spaces.action.shape),
    }


def _damaged(path: Path, fault: Exception) -> UsageError:
    reason = f"it lacks {fault}" if isinstance(fault, KeyError) else fault
    return UsageError(f"Can't use the checkpoint file {path}: {reason}")

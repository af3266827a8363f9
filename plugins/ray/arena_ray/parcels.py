"""A job with its files, as it travels to a node and back. No disk is shared."""

import functools
import hashlib
import io
import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

import attrs
import ray

from arena import machine, plugin_files
from arena.contracts import Job
from arena.errors import ArenaError
from arena.executors import Runner, packed


@attrs.frozen
class Parcel:
    call: bytes
    cores: int
    files: Mapping[str, tuple[str, bytes]]
    """For each, its name on disk and a zip that holds it under that name."""
    bring_back: str | None
    stored: Mapping[str, bytes]
    plugins: Mapping[str, tuple[str, bytes]]

    @classmethod
    def of(cls, job: Job, plugins: Mapping[str, Path]) -> Parcel:
        return cls(
            call=packed(job),
            cores=job.cores,
            files={key: (path.name, zipped(path)) for key, path in job.files.items()},
            bring_back=job.bring_back,
            stored={place: path.read_bytes() for place, path in job.stored.items()},
            plugins={module: (path.name, zipped(path)) for module, path in plugins.items()},
        )


@attrs.frozen
class Reply:
    result: bytes | ArenaError
    folder: bytes | None


def zipped(path: Path) -> bytes:
    """The same content gives the same bytes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for each in sorted([path, *path.rglob("*")]):
            if each.is_file():
                archive.writestr(
                    zipfile.ZipInfo(each.relative_to(path.parent).as_posix()), each.read_bytes()
                )
    return content.getvalue()


def replace(folder: Path, content: bytes) -> None:
    """With what `zipped` made of its copy. A kill never leaves a mixture of the two."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        zipfile.ZipFile(io.BytesIO(content)).extractall(new := Path(scratch, "new"))
        if (new / folder.name).exists():
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            (new / folder.name).rename(folder)


class _Bench:
    """A Ray worker's files and process, kept from one job to the next."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="arena")
        self._root = Path(self._scratch.name)
        self._runner = Runner({})

    def run(self, parcel: Parcel) -> Reply:
        home = self._root / f"home-{_digest(b''.join(parcel.stored.values()))}"
        for place, content in parcel.stored.items():
            (home / place).parent.mkdir(parents=True, exist_ok=True)
            (home / place).write_bytes(content)
        plugins = {module: self._unzipped(*each) for module, each in parcel.plugins.items()}
        files = {key: self._unzipped(*each) for key, each in parcel.files.items()}
        environment = {
            "ARENA_HOME": str(home),
            machine.CORES: str(parcel.cores),
            "CUDA_VISIBLE_DEVICES": ",".join(map(str, ray.get_gpu_ids())),
            **plugin_files.environment(plugins),
        }
        if environment != self._runner.environment:
            self._runner.close()
            self._runner = Runner(environment)

        result: bytes | ArenaError
        try:
            result = self._runner.run(parcel.call, files)
        except ArenaError as fault:
            result = fault
        if not parcel.bring_back:
            return Reply(result, None)
        reply = Reply(result, zipped(files[parcel.bring_back]))
        shutil.rmtree(files[parcel.bring_back].parent)
        return reply

    def _unzipped(self, name: str, content: bytes) -> Path:
        folder = self._root / _digest(content)
        if not folder.exists():
            folder.mkdir()
            zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
        return folder / name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


_bench = functools.cache(_Bench)


def deliver(parcel: Parcel) -> Reply:
    """On a node. The job has a process of its own, so its crash is not taken for a lost worker."""
    return _bench().run(parcel)

"""Builds both cartridges, into the package or into the folder that is given."""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path

import dash
import dojo

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    package = Path(sys.argv[1]) if sys.argv[1:] else HERE.parent / "arena_cartridges"
    for game in (dojo, dash):
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(HERE / game.__name__, scratch, dirs_exist_ok=True)
            files = game.build(Path(scratch))
        files["rom.sha"] = f"{hashlib.sha1(files[game.ROM]).hexdigest()}\n".encode()
        (folder := package / game.__name__.title()).mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)

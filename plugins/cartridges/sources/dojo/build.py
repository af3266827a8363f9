"""Builds Dojo's ROM with cc65, into the package or into the folder that is given."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import art

HERE = Path(__file__).resolve().parent


def build() -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sources = sorted(path for path in HERE.iterdir() if path.suffix in (".c", ".h", ".s"))
        for name, content in (art.files() | {p.name: p.read_bytes() for p in sources}).items():
            (folder / name).write_bytes(content)
        units = [path.name for path in sources if path.suffix != ".h"]
        command = ["cl65", "-t", "none", "-Oirs", "-C", str(HERE / "rom.cfg"), "-o", "rom", *units]
        subprocess.run(command, cwd=folder, check=True)
        rom = bytearray((folder / "rom").read_bytes())
    checksum = sum(rom) & 0xFFFF
    rom[0x7FDC:0x7FE0] = art.words([checksum ^ 0xFFFF, checksum])
    return bytes(rom)


if __name__ == "__main__":
    rom = build()
    folder = Path(sys.argv[1]) if sys.argv[1:] else HERE.parents[1] / "arena_cartridges/Dojo"
    (folder / "rom.sfc").write_bytes(rom)
    (folder / "rom.sha").write_text(hashlib.sha1(rom).hexdigest() + "\n")

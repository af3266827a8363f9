"""Dojo, built with cc65."""

import subprocess
from pathlib import Path

from dojo import art

ROM = "rom.sfc"


def build(folder: Path) -> dict[str, bytes]:
    """Compile in a folder that holds copies of the sources, and return the files to ship."""
    for name, content in art.files().items():
        (folder / name).write_bytes(content)
    units = sorted(path.name for path in folder.glob("*.[cs]"))
    command = ["cl65", "-t", "none", "-Oirs", "-C", "rom.cfg", "-o", "rom", *units]
    subprocess.run(command, cwd=folder, check=True)
    rom = bytearray((folder / "rom").read_bytes())
    checksum = sum(rom) & 0xFFFF
    rom[0x7FDC:0x7FE0] = art.words([checksum ^ 0xFFFF, checksum])
    return {ROM: bytes(rom)}

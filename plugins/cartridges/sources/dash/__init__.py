"""Dash, built with gcc for the 68000."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dash import art, levels

ROM = "rom.gen"
COPIER_BLOCK = 16_384
# Debian's gcc expects a later processor: one that can run its libgcc, and read words anywhere.
FLAGS = """-m68000 -mstrict-align -nostdlib -ffreestanding -static -fno-pie -Wl,--build-id=none
    -O2 -fno-store-merging -Wall -Werror"""


def build(folder: Path) -> dict[str, bytes]:
    """Compile in a folder that holds copies of the sources, and return the files to ship."""
    courses = levels.read(folder / "levels.txt")
    (folder / "data.h").write_text(data_header(courses))
    units = sorted(path.name for path in folder.glob("*.[cs]"))
    command = ["m68k-linux-gnu-gcc", *FLAGS.split(), "-T", "rom.ld", "-o", "rom", *units]
    subprocess.run(command, cwd=folder, check=True)
    rom = bytearray((folder / "rom").read_bytes())
    rom += bytes(-len(rom) % COPIER_BLOCK)
    rom[0x1A4:0x1A8] = (len(rom) - 1).to_bytes(4)
    rom[0x18E:0x190] = (int(np.frombuffer(rom, ">u2", offset=0x200).sum()) & 0xFFFF).to_bytes(2)
    table = "".join(course.contest_line for course in courses)
    return {ROM: bytes(rom), "contest.toml": (folder / "boot.toml").read_bytes() + table.encode()}


def data_header(courses: list[levels.Course]) -> str:
    """The pictures and the levels, as C. A unit that doesn't use an array leaves it out."""
    # Few columns differ, so a level is a list of their numbers.
    columns, numbers = np.unique(
        np.concatenate([course.columns for course in courses]), axis=0, return_inverse=True
    )
    looks = [art.look_data(look) for look in art.LOOKS.values()]
    tables: dict[str, tuple[str, Iterable[object]]] = {
        "SURFACES": ("u8", levels.SURFACES.flat),
        "COLUMNS": ("u8", columns.flat),
        "LAYOUTS": ("u16", numbers.flat),
        "LAYOUT_STARTS": ("u16", np.cumsum([0, *(len(each.columns) for each in courses)])),
        "ENEMIES": ("u16", [n for each in courses for enemy in each.enemies for n in enemy]),
        "ENEMY_STARTS": ("u16", np.cumsum([0, *(3 * len(each.enemies) for each in courses)])),
        "FIXED_CELLS": ("u16", art.fixed_cells()),
        "LOOKS": ("u16", np.concatenate(looks)),
        "LOOK_STARTS": ("u32", np.cumsum([0, *map(len, looks)])),
    }
    names = ", ".join(f'"{name.upper()}"' for name in art.LOOKS)
    lines = [
        f"enum {{ {', '.join(levels.Block.__members__)}, BLOCK_KINDS }};",
        f"enum {{ {', '.join(art.POSES)} }};",
        f"enum {{ {', '.join(levels.Enemy.__members__)} }};",
        f"enum {{ ROWS = {levels.ROWS}, MAX_COLUMNS = {levels.MAX_COLUMNS}, "
        f"RUN_OUT = {levels.RUN_OUT}, ZONES = {len(art.LOOKS)}, ACTS = {levels.ACTS} }};",
        f"static const char *const ZONE_NAMES[] = {{{names}}};",
        *(
            f"static const {kind} {name}[] = {{{','.join(map(str, values))}}};"
            for name, (kind, values) in tables.items()
        ),
    ]
    return "\n".join(lines) + "\n"

import json
import os
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.runs.checkpoints import Shelf
from support import TINY_DQN, contents, manifest

RUN = Path("run")


@pytest.fixture(autouse=True)
def _a_run(_in_scratch_folder):
    arena.run("dqn", "toy:Catch", settings=TINY_DQN, steps=160, out=RUN, device="cpu")


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[-1] ^= 1
    path.write_bytes(content)


DAMAGE = {
    "flipped": flip_a_bit,
    "cut short": lambda path: os.truncate(path, 20),
    "far too large": lambda path: os.truncate(path, 10**11),
    "missing": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["latest.json", "policy-*", "state-*", "chunk-*"])
def test_a_damaged_file_is_refused_by_name(pattern, damage):
    [path] = RUN.rglob(pattern)
    DAMAGE[damage](path)
    with pytest.raises(arena.UsageError, match=path.name):
        arena.resume(RUN, steps=320)


@pytest.mark.parametrize(
    "edit",
    [
        lambda saved: saved.update(format=2),
        lambda saved: saved.update(tally=[]),
        lambda saved: saved["tally"].update(steps=-5),
        lambda saved: saved["tally"].update(recent=[float("nan")]),
        lambda saved: saved["policy"].update(name="../../elsewhere.safetensors"),
        lambda saved: saved["values"].clear(),
    ],
)
def test_an_edited_manifest_is_refused_and_nothing_is_lost(edit):
    edit(saved := manifest(RUN))
    (RUN / "checkpoints/latest.json").write_text(json.dumps(saved))
    before = contents(RUN)
    with pytest.raises(arena.UsageError, match=r"latest\.json"):
        arena.resume(RUN, steps=320)
    assert contents(RUN) == before


def test_an_edited_config_is_refused():
    config = RUN / "config.toml"
    config.write_text(config.read_text().replace("units = 32", "units = 33"))
    for command in (arena.resume, arena.evaluate):
        with pytest.raises(arena.UsageError, match=r"doesn't fit the settings in run/config\.toml"):
            command(RUN)


def test_evaluation_reads_only_the_policy_and_writes_nothing():
    for path in (*RUN.rglob("chunk-*"), *RUN.rglob("state-*")):
        path.unlink()
    before = contents(RUN)
    assert arena.evaluate(RUN, episodes=3).episodes == 3
    assert contents(RUN) == before


def test_disk_use_is_bounded_and_a_users_files_stay():
    (RUN / "checkpoints/notes.txt").write_text("mine")
    sizes = []
    for total in range(1000, 9000, 1000):
        arena.resume(RUN, steps=total)
        sizes.append(sum(map(len, contents(RUN / "agent").values())))
    assert max(sizes[4:]) < 1.1 * max(sizes[:4])
    assert len(list((RUN / "checkpoints").iterdir())) == 4


def test_arrays_come_back_whatever_their_layout():
    shelf, array = Shelf(Path("shelf")), np.arange(6).reshape(2, 3).T
    assert np.array_equal(shelf.read(shelf.write({"a": array}))["a"], array)

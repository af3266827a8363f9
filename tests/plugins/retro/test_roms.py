import hashlib
import io
import os
import zipfile
from pathlib import Path

import pytest

from arena_cartridges import DOJO
from arena_retro.roms import sources

ROM = (DOJO / "rom.sfc").read_bytes()

pytestmark = pytest.mark.usefixtures("empty_home")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def stored(home):
    return [path.read_bytes() for path in home.glob("roms/**/*") if path.is_file()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dojo.sfc", ROM),
        ("DOJO (é) [!].SMC", bytes(512) + ROM),
        ("no ending", ROM),
        ("DOJO.ZIP", zipped({"../../Dojo.Smc": bytes(512) + ROM})),
        ("set.zip", zipped({"a/dojo.zip": zipped({"dojo.sfc": ROM})})),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
@pytest.mark.parametrize("given", ["file", "folder"])
def test_any_form_of_a_rom_imports_as_the_clean_one(cli, empty_home, name, content, given):
    (file := Path("my roms/deep", name)).parent.mkdir(parents=True)
    file.write_bytes(content)
    for _ in range(2):
        result = cli(f"roms import '{file if given == 'file' else 'my roms'}' --json")
        [row] = result["imported"]
        assert (row["env"], row["file"].startswith(str(file)), result["skipped"]) == (
            "snes:Dojo",
            True,
            [],
        )
    assert stored(empty_home) == [ROM]
    assert file.read_bytes() == content


def test_every_skipped_file_is_named_with_its_hash_and_reason(cli, empty_home):
    unknown = {"cut.sfc": ROM[:-1000], "wrong.sfc": ROM[::-1], "empty.sfc": b"", "[/b].txt": b"hi"}
    broken = bytearray(zipped({"dojo.sfc": ROM}))
    broken[200] ^= 0xFF
    troubles = {
        "cut.zip": (zipped({"dojo.sfc": ROM})[:-50], "damaged zip"),
        "broken.zip": (broken, "damaged"),
        "bomb.zip": (zipped({"dojo.sfc": bytes(20 * 2**20)}), "over 16 MB"),
        "bz.zip": (zipped({"dojo.sfc": ROM}, zipfile.ZIP_BZIP2), "unzip it first"),
        "deep.zip": (zipped({"a.zip": zipped({"b.zip": zipped({"dojo.sfc": ROM})})}), "nested"),
        "none.zip": (zipped({}), "empty zip"),
        "huge.iso": (b"", "over 16 MB"),
    }
    for name, content in (unknown | {name: each[0] for name, each in troubles.items()}).items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(content)
    os.truncate("in/huge.iso", 10**11)
    os.mkfifo("in/pipe")

    result = cli("roms import in --json")
    skipped = {
        row["file"].removeprefix("in/").removesuffix("/dojo.sfc"): row for row in result["skipped"]
    }
    skipped["deep.zip"] = skipped.pop("deep.zip/a.zip/b.zip")
    assert set(skipped) == {*unknown, *troubles, "pipe"}
    for name, content in unknown.items():
        assert hashlib.sha1(content).hexdigest() in skipped[name]["reason"]
    for name, (_, reason) in troubles.items():
        assert reason in skipped[name]["reason"]
    assert result["imported"] == stored(empty_home) == []
    assert "[/b].txt" in cli("roms import in")


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 2), ("MAX_UNPACKED_BYTES", 300_000)])
def test_an_oversized_archive_is_refused_before_it_is_unpacked(cli, monkeypatch, limit, value):
    monkeypatch.setattr(sources, limit, value)
    Path("all.zip").write_bytes(zipped(dict.fromkeys("abc", ROM)))
    result = cli("roms import all.zip --json")
    assert result["imported"] == []
    assert "unpacks to over" in result["skipped"][0]["reason"]


def test_mistakes(cli):
    Path("two.zip").write_bytes(zipped(dict.fromkeys("ab", ROM)))
    assert "absent.sfc" in cli("roms import absent.sfc", status=2)
    assert "exactly one" in cli("roms import two.zip --as snes:MortalKombat", status=2)
    assert "snes:MortalKombat" in cli("roms import two.zip --as snes:MortalCombat", status=2)


def test_list_shows_what_can_be_played(cli):
    def playable():
        games = cli("list envs snes --json")["envs"]
        with_rom = [row["env"] for row in cli("roms list --json")["roms"]]
        assert [row["name"] for row in games if not row["error"]] == with_rom[2:]
        assert with_rom[:2] == ["genesis:Airstriker", "genesis:Dash"]
        return with_rom[2:]

    assert playable() == ["snes:Dojo"]
    assert cli("list envs snes").count("arena roms import") == 1
    cli(f"roms import '{DOJO}/rom.sfc' --as SNES:mortalkombat")
    assert playable() == ["snes:Dojo", "snes:MortalKombat"]

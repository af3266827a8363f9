import tomllib
from pathlib import Path
from typing import Literal

import attrs
import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena import UsageError
from arena.runs.config import Config
from arena.runs.layers import Layer
from arena.settings import build, plain, setting


@attrs.frozen
class Example:
    size: int = setting(1, "", low=1, high=10**9)
    rate: float = 0.5
    on: bool = False
    mode: Literal["fast", "slow"] = "fast"
    names: tuple[str, ...] = ()
    limit: int | None = None


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("size", "1e6", 1_000_000),
        ("size", " 1_000 ", 1000),
        ("rate", "1", 1.0),
        ("on", "False", False),
        ("on", "YES", True),
        ("mode", "Slow", "slow"),
        ("names", "a, b", ("a", "b")),
        ("names", "", ()),
        ("limit", "3", 3),
    ],
)
def test_text_becomes_the_fields_type(name, text, value):
    assert repr(getattr(build(Example, "x", {name.upper(): text}), name)) == repr(value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("size", bad) for bad in (1.5, "1.5", True, 0, "1,000", 10**400, [1])],
        *[("rate", bad) for bad in ("nan", "inf", "0,5", "", {})],
        ("on", "maybe"),
        ("mode", "quick"),
        ("names", 3),
        ("names", [1]),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(UsageError, match=f"x.{name}"):
        build(Example, "x", {name: value})


@given(st.sampled_from(list(attrs.fields_dict(Example))), st.text() | st.floats().map(str))
def test_any_text_is_refused_or_survives_toml(name, text):
    try:
        made = build(Example, "x", {"limit": 1}, {name: text})
    except UsageError:
        return
    assert build(Example, "x", tomllib.loads(tomli_w.dumps(plain(made)))) == made


def written(config):
    arena.write_config("written.toml", config.flat())
    return Path("written.toml").read_bytes()


def resolve(content=b"", settings=None, **top):
    Path("my config é.toml").write_bytes(content)
    return Config.resolve(Layer.read(Path("my config é.toml")), Layer.of_flags(settings, **top))


def test_flags_beat_the_file_which_beats_the_preset_which_beats_defaults():
    file = b'preset = "nature"\n[agent]\nname = "dqn"\nbatch = 7\nunits = 9\n'
    agent = resolve(file, {"agent.units": "11"}, env="toy:Catch").agent_settings
    assert (agent.gamma, agent.frame, agent.batch, agent.units) == (0.99, 84, 7, 11)


CLEAN = 'agent = "random"\nreward = ["scale"]\n[env]\nname = "toy:Count"\nskip = 2\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.upper().encode(),
        CLEAN.replace('["scale"]', '"scale"').replace("2", '"2"').encode(),
    ],
)
def test_a_config_as_people_save_it_equals_a_clean_one(content):
    assert resolve(content) == resolve(CLEAN.encode())


def test_a_saved_config_resolves_to_itself():
    config = resolve(
        agent="dqn", env="atari:pong", preset="dueling", actions="pick", until_score=0, seed=4
    )
    assert resolve(written(config)) == config


def test_a_flag_may_replace_the_shapers_of_a_saved_config():
    saved = written(resolve(CLEAN.encode()))
    assert resolve(saved, reward=["none"]).task.shapers == ()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"steps = ", "TOML"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (b"#" * 2_000_000, "1,000,000 bytes"),
        (b"a = " + b"[" * 100_000, "TOML"),
        (b"format = 2", "format 2"),
        (b"step = 5\n" + CLEAN.encode(), "Did you mean steps"),
        (b"seed = 1\nSeed = 2", "twice"),
        (CLEAN.encode() + b"[clip]\nlow = 0", "--reward"),
        (CLEAN.encode() + b"[env.skips]\na = 1", "env.skip"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_config_is_refused_with_its_cause(content, cause):
    with pytest.raises(UsageError, match=cause):
        resolve(content)

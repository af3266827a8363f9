"""`arena new-plugin`: fills in the templates of one kind of plugin."""

import re
import string
from importlib import metadata, util
from pathlib import Path
from typing import Any, NamedTuple

import arena
from arena.errors import UsageError, choose
from arena.hooks import CONTRACTS, RESERVED

TEMPLATES = Path(__file__).with_name("templates")
MAX_NAME = 40


class Kind(NamedTuple):
    listed_as: str
    suffix: str
    """Of its class's name."""
    summary: str
    flags: str
    """For a run that uses it."""


KINDS = {
    "agent": Kind(
        "agents",
        "Agent",
        "Plays whichever action has paid best.",
        "--agent {} --env practice:Chase",
    ),
    "env": Kind("envs", "Backend", "Games of my own.", "--agent random --env {}:Corridor"),
    "shaper": Kind(
        "shapers",
        "Shaper",
        "Charges for every step.",
        "--agent random --env practice:Chase --reward {}",
    ),
    "reducer": Kind(
        "reducers",
        "Reducer",
        "One button at a time.",
        "--agent random --env practice:Chase --actions {}",
    ),
}


def new_plugin(name: str, kind: str) -> dict[str, Any]:
    """Write the package `arena_NAME` into the folder `./NAME`."""
    kind = choose("kind", kind, KINDS)
    about, folder, module = KINDS[kind], Path(name), f"arena_{name.lower().replace('-', '_')}"
    _require_free(name, module, about.listed_as)
    values = {
        "name": name,
        "module": module,
        "kind": kind,
        "hook": f"arena_{about.listed_as}",
        "Class": re.sub("[_-]", "", name.title()) + about.suffix,
        "summary": about.summary,
        "example": f"arena run {about.flags.format(name)} --steps 2000",
        "contracts": CONTRACTS,
        "version": metadata.version("arena-rl-core"),
    }
    files = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}/__init__.py": "hooks.py",
        f"{module}/{kind}.py": f"{kind}/source.py",
        f"tests/test_{module}.py": f"{kind}/test.py",
    }
    for path, template in files.items():
        text = string.Template((TEMPLATES / f"{template}.txt").read_text()).substitute(values)
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return {
        "folder": folder,
        "files": [folder / path for path in files],
        "source": folder / module / f"{kind}.py",
        "example": values["example"],
    }


def _require_free(name: str, module: str, listed_as: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*", name) or len(name) > MAX_NAME:
        raise UsageError(
            f"A plugin's name is up to {MAX_NAME} letters and digits, starts with a letter, and "
            f"may have - or _ between words; got {name!r}."
        )
    taken = {row["name"].casefold() for row in arena.installed(listed_as)[listed_as]}
    if (
        name.casefold() in taken | RESERVED
        or util.find_spec(module)
        or re.match("arena_rl($|_)", module)
    ):
        raise UsageError(
            f"The name {name} is taken, by arena or an installed plugin. Choose another."
        )
    if Path(name).is_symlink() or (
        Path(name).exists() and (Path(name).is_file() or any(Path(name).iterdir()))
    ):
        raise UsageError(f"./{name} is there already. Choose another name, or move it away.")

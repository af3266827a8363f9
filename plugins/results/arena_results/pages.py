"""Pages that are one file. Whatever is put in them is escaped, and they load nothing else."""

import base64
import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from arena.contracts import Array
from arena.errors import UsageError
from arena.files import write_whole


def output_path(out: str | PathLike[str], suffixes: Sequence[str]) -> Path:
    """Check a file's name, and make its folder, before the work that will fill it."""
    path = Path(out).expanduser()
    if path.suffix.casefold() not in suffixes or path.is_dir():
        raise UsageError(f"{path} must be a file whose name ends in {' or '.join(suffixes)}.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise UsageError(f"Can't make the folder {path.parent}: {fault.strerror}.") from fault
    return path


def write_page(path: Path, template: Path, **content: Any) -> None:
    """`template` is Jinja, and extends `base.html`."""
    loader = jinja2.FileSystemLoader([template.parent, Path(__file__).parent])
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    page = pages.get_template(template.name).render(content)
    write_whole(path, page.encode(errors="replace"))


def data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def picture_uri(picture: Array) -> str:
    Image.fromarray(picture).save(file := io.BytesIO(), "JPEG", quality=92, subsampling=0)
    return data_uri(file.getvalue(), "image/jpeg")

"""From a template and its data to one file that needs no server and no network."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from ..io.csv_writing import FORMULA_START
from ..io.frames import Frames, PathLike
from ..io.writing import replacing


def write_page(template: str, frames: Frames, data: dict[str, Any], path: PathLike) -> None:
    """Users' text reaches the page only as escaped JSON, and as the escaped title."""
    first, *others = frames.recordings
    title = first.name + (f" and {len(others)} more" if others else "")
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    page = jinja2.Environment(loader=loader, autoescape=True).get_template(template)
    text = page.render(title=title, data=data | {"formulaStart": FORMULA_START})
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def as_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()

"""What the commands share."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

Item = TypeVar("Item")

FramesArgument = Annotated[
    Path, typer.Argument(help="A video, a TIFF stack, a folder of images or a quoted pattern.")
]
Threads = Annotated[int | None, typer.Option(min=1, help="By default all usable cores.")]


def frame_span(text: str | None) -> slice:
    """START:STOP as in Python: STOP is left out, and either may be."""
    match = re.fullmatch(r"(\d*):(\d*)", text or ":")
    if not match:
        raise ValueError(f"--frames takes START:STOP, such as 100:400 or 100:, not {text!r}")
    return slice(int(match[1] or 0), int(match[2]) if match[2] else None)


def progress(items: Iterable[Item], total: int) -> Iterable[Item]:
    from tqdm import tqdm

    return tqdm(items, total=total, unit=" frames", leave=False, disable=None)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuses, before any work is done, an output that is an input or has no folder."""
    taken = [path for path in inputs if path is not None]
    for output in (path for path in outputs if path is not None):
        if not output.parent.is_dir():
            raise ValueError(f"the folder of {output} does not exist")
        for other in taken:
            linked = output.exists() and other.exists() and output.samefile(other)
            if linked or output.resolve() == other.resolve():
                raise ValueError(f"writing {output} would overwrite {other}: choose another name")
        taken.append(output)

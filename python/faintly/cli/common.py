"""What the commands share."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import faintly as ft

if TYPE_CHECKING:
    from tqdm import tqdm


FramesArgument = Annotated[
    Path, typer.Argument(help="A video, a TIFF stack, a folder of images or a quoted pattern.")
]
ManyFramesArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FRAMES...", help="Videos, stacks, folders of images or quoted patterns."
    ),
]
Threads = Annotated[int | None, typer.Option(min=1, help="By default all usable cores.")]
Span = Annotated[
    str | None, typer.Option("--frames", metavar="START:STOP", help="Only these frames.")
]
Channel = Annotated[
    str | None,
    typer.Option(
        metavar="N|all", help="A hyperstack's channel or a colour, from 0. all: each is a sensor."
    ),
]
Z = Annotated[
    str | None,
    typer.Option("--z", metavar="N|max|mean|min", help="A hyperstack's plane or projection."),
]
Axes = Annotated[
    str | None, typer.Option(metavar="TZCYX", help="A stack's axes, if its file does not say.")
]
Rate = Annotated[float | None, typer.Option(help="Frames per second, if the files do not say.")]
BoxFormat = Annotated[
    Literal["csv", "mot", "coco", "yolo"] | None,
    typer.Option("--format", help="By default coco for .json, mot for .txt, otherwise csv."),
]


def open_frames(
    paths: Path | Sequence[Path],
    channel: str | None = None,
    z: str | None = None,
    axes: str | None = None,
    rate: float | None = None,
) -> "ft.Frames":
    """`read`, with the options Channel, Z, Axes and Rate."""

    def number_or_word(text: str | None) -> Any:
        return int(text) if text and text.isdecimal() else text

    # A shell sorts what a pattern matches as text.
    paths = ft.in_natural_order([paths] if isinstance(paths, Path) else paths)
    return ft.read(
        paths, channel=number_or_word(channel), z=number_or_word(z), axes=axes, rate=rate
    )


def frame_span(text: str | None) -> slice:
    """START:STOP as in Python: STOP is left out, and either may be."""
    match = re.fullmatch(r"(\d*):(\d*)", text or ":")
    if not match:
        raise ValueError(f"--frames takes START:STOP, such as 100:400 or 100:, not {text!r}")
    return slice(int(match[1] or 0), int(match[2]) if match[2] else None)


def progress(items: Iterable[Any] | None, total: int | None) -> "tqdm[Any]":
    from tqdm import tqdm

    return tqdm(items, total=total, unit=" frames", leave=False, disable=None)


def say(message: str) -> None:
    """Standard output is kept for results."""
    print(message, file=sys.stderr)


def complain(message: str) -> None:
    say(" ".join(["faintly: error:", *message.split()]))


def outline_files(paths: Iterable[Path | None]) -> list[Path]:
    """The paths, and what is in those that are folders, but for models kept there."""
    given = [path for path in paths if path is not None]
    return given + [file for path in given for file in path.glob("*") if file.suffix != ".json"]


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuses, before any work is done, an output that is an input or has no folder."""
    sources = [path for path in inputs if path is not None]
    # A folder of boxes is YOLO's.
    folders = [path for path in sources if path.is_dir()]
    sources += [
        file for each in folders for kind in ("*.txt", "data.yaml") for file in each.rglob(kind)
    ]
    earlier: list[Path] = []
    for output in (path for path in outputs if path is not None):
        if not output.parent.is_dir():
            raise ValueError(f"the folder of {output} does not exist")
        clashes = [other for other in earlier if other.resolve() == output.resolve()]
        if output.exists():
            clashes += [other for other in sources if other.exists() and output.samefile(other)]
        if clashes:
            raise ValueError(f"writing {output} would overwrite {clashes[0]}: choose another name")
        earlier.append(output)

from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import Axes, BoxFormat, Channel, Z, check_outputs, open_frames, say


def convert(
    boxes: Annotated[Path, typer.Argument(help="CSV, ImageJ, MOTChallenge, COCO or YOLO.")],
    frames: Annotated[
        list[Path] | None, typer.Argument(help="What the boxes are in, for COCO and YOLO.")
    ] = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file or folder to write.")],
    format: BoxFormat = None,
    channel: Channel = None,
    z: Z = None,
    axes: Axes = None,
) -> None:
    """Write boxes in another tool's format."""
    source = open_frames(frames, channel, z, axes) if frames else None
    check_outputs([output], [boxes, *(() if source is None else source.paths)])
    table = ft.read_boxes(boxes, source)
    ft.write_boxes(table, output, source, format=format)
    say(f"Wrote {output}")

from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import (
    Axes,
    Channel,
    ManyFramesArgument,
    Rate,
    Span,
    Z,
    check_outputs,
    frame_span,
    open_frames,
    say,
)

Page = Annotated[Path, typer.Option("--output", "-o", help="The page to write.")]


def mark(
    frames: ManyFramesArgument,
    output: Page = Path("mark.html"),
    count: Annotated[
        int | None,
        typer.Option(min=1, help="How many frames, evenly spread. By default up to 100."),
    ] = None,
    span: Span = None,
    channel: Channel = None,
    z: Z = None,
    axes: Axes = None,
) -> None:
    """Write a page on which to mark examples."""
    source = open_frames(frames, channel, z, axes)
    check_outputs([output], source.paths)
    ft.write_marking_page(source, output, count=count, span=frame_span(span))
    say(f"Wrote {output}: open it in a browser")


def report(
    found: Annotated[Path, typer.Argument(help="The table that detect wrote.")],
    frames: ManyFramesArgument,
    output: Page = Path("report.html"),
    channel: Channel = None,
    z: Z = None,
    axes: Axes = None,
    rate: Rate = None,
) -> None:
    """Write a page on which to review detections."""
    source = open_frames(frames, channel, z, axes, rate)
    check_outputs([output], [found, *source.paths])
    ft.write_report(ft.read_boxes(found, source), source, output)
    say(f"Wrote {output}: open it in a browser")

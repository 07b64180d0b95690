import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import faintly as ft

from .common import (
    Axes,
    BoxFormat,
    Channel,
    ManyFramesArgument,
    Rate,
    Span,
    Threads,
    Z,
    check_outputs,
    frame_span,
    open_frames,
)
from .outputs import INTERRUPTED, Outputs

_JOURNAL = ".faintly-finished"


def detect(
    model: Annotated[Path, typer.Argument(help="A file that train wrote.")],
    frames: ManyFramesArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The table. By default it is printed.")
    ] = None,
    format: BoxFormat = None,
    report: Annotated[Path | None, typer.Option(help="Also write a page to review.")] = None,
    video: Annotated[Path | None, typer.Option(help="Also draw what is found, as a video.")] = None,
    span: Span = None,
    threshold: Annotated[
        float | None, typer.Option(help="The least probability kept: 0.5, or with --top any.")
    ] = None,
    false_alarms: Annotated[
        float | None, typer.Option(help="In place of a threshold, how many to allow per frame.")
    ] = None,
    min_distance: Annotated[
        float | None, typer.Option(help="The least distance between objects, in pixels.")
    ] = None,
    top: Annotated[int | None, typer.Option(help="Keep so many of each frame's best.")] = None,
    stills: Annotated[bool, typer.Option("--stills", help="The frames are unrelated.")] = False,
    mask: Annotated[Path | None, typer.Option(help="An image, black where not to look.")] = None,
    pixel_size: Annotated[float | None, typer.Option(help="Adds columns in --unit.")] = None,
    unit: Annotated[str, typer.Option(help="That of --pixel-size.")] = "um",
    channel: Channel = None,
    z: Z = None,
    axes: Axes = None,
    rate: Rate = None,
    threads: Threads = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Find a model's objects, in one recording or many."""
    detector = ft.load(model)
    source = open_frames(frames, channel, z, axes, rate)
    chosen = frame_span(span)
    outputs = Outputs(source, output, format, report, (pixel_size, unit))
    check_outputs([*outputs.paths, video], [model, mask, *source.paths])
    given: dict[str, Any] = {
        "threshold": threshold,
        "false_alarms": false_alarms,
        "min_distance": min_distance,
        "channel_axis": -1 if channel == "all" else None,
        "top": top,
        "stills": stills,
        "mask": None if mask is None else ft.read(mask)[0],
    }
    several = len(source.recordings) > 1
    with contextlib.ExitStack() as stack:
        pieces = ft.search(
            detector,
            source,
            span=chosen,
            client=stack.enter_context(_connect(scheduler)) if scheduler else None,
            journal=outputs.folder / _JOURNAL if several or scheduler else None,
            threads=threads,
            **{name: value for name, value in given.items() if value is not None},
        )
        stack.callback(pieces.close)
        draw = _drawing(video, source, detector, stack) if video else None
        status = outputs.write(pieces, None if several else len(source[chosen]), draw)
        if status == INTERRUPTED and video and video.exists():
            raise typer.Exit(
                status
            )  # Leaving from within drops the draft, and keeps the older video.
    raise typer.Exit(status)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    return Client(address, timeout=10)


def _drawing(
    path: Path, source: "ft.Frames", detector: "ft.Detector", stack: contextlib.ExitStack
) -> Callable[["ft.Piece"], None]:
    """The video is begun at the first piece, so a run that reads nothing writes none."""
    paint, add = ft.Painter(detector.labels), None

    def draw(piece: "ft.Piece") -> None:
        nonlocal add
        recording = source.recordings[piece.recording]
        add = add or stack.enter_context(ft.video_writer(path, recording.rate))
        found = ft.tabulate_pieces([piece]).to_records()
        for index in piece.frames:
            add(paint(recording[index], found[found.frame == index]))

    return draw

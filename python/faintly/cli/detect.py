import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import faintly as ft

from .common import FramesArgument, Threads, check_outputs, frame_span, progress

if TYPE_CHECKING:
    from .._arrays import Array


def detect(
    model: Annotated[Path, typer.Argument(help="A file that train wrote.")],
    frames: FramesArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV file to write.")],
    video: Annotated[Path | None, typer.Option(help="Also draw what is found, as a video.")] = None,
    span: Annotated[
        str | None, typer.Option("--frames", metavar="START:STOP", help="Only these frames.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="The least probability kept: 0.5, or with --top any.")
    ] = None,
    top: Annotated[int | None, typer.Option(help="Keep so many of each frame's best.")] = None,
    stills: Annotated[bool, typer.Option("--stills", help="The frames are unrelated.")] = False,
    mask: Annotated[Path | None, typer.Option(help="An image, black where not to look.")] = None,
    threads: Threads = None,
) -> None:
    """Find a model's objects."""
    check_outputs([output, video], [model, frames, mask])
    detector = ft.load(model)
    source = ft.read(frames)
    chosen = frame_span(span)
    if span is not None:
        if len(source.recordings) > 1:
            raise ValueError("--frames needs a single recording")
        if not source[chosen]:
            raise ValueError(f"--frames {span} takes none of the {len(source)} frames")
        source = source[chosen]

    results: Iterable[Array] = detector.detect_lazily(
        source,
        threshold=threshold,
        top=top,
        stills=stills,
        mask=None if mask is None else ft.read(mask)[0],
        threads=threads,
    )
    if video is not None:
        results = _drawn(results, source, detector, video)
    found = ft.tabulate(progress(results, len(source)), source)
    ft.write_boxes(found.assign(frame=found.frame + chosen.start), output)
    print(f"Wrote {len(found)} detections in {len(source)} frames to {output}", file=sys.stderr)


def _drawn(
    results: Iterable["Array"], frames: "ft.Frames", detector: "ft.Detector", path: Path
) -> Iterator["Array"]:
    paint = ft.Painter(detector.labels)
    with ft.video_writer(path, frames.rate) as add:
        for found, frame in zip(results, frames, strict=True):
            add(paint(frame, found))
            yield found

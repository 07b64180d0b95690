from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import check_outputs, frame_span


def evaluate(
    found: Annotated[Path, typer.Argument(help="The CSV file that detect wrote.")],
    truth: Annotated[Path, typer.Argument(help="A CSV file with every object.")],
    radius: Annotated[
        float | None, typer.Option(help="How far off a hit may be. By default half a box.")
    ] = None,
    span: Annotated[
        str | None, typer.Option("--frames", metavar="START:STOP", help="Only these frames.")
    ] = None,
    any_label: Annotated[
        bool, typer.Option("--any-label", help="A hit need not have its object's label.")
    ] = False,
    curve: Annotated[
        Path | None, typer.Option(help="Write the measures at every threshold, as CSV.")
    ] = None,
) -> None:
    """Score detections against the truth."""
    check_outputs([curve], [found, truth])
    tables = ft.read_boxes(found), ft.read_boxes(truth)
    frames = None
    if span is not None:
        if any("frame" not in table for table in tables):
            raise ValueError("--frames needs a column 'frame' in both files")
        chosen = frame_span(span)
        last = max(table.frame.to_numpy().max(initial=0) for table in tables)
        frames = range(chosen.start, last + 1 if chosen.stop is None else chosen.stop)
    result = ft.evaluate(*tables, radius, frames=frames, match_labels=not any_label)
    if curve is not None:
        ft.write_boxes(result.curve, curve, format="csv")
    print(result)

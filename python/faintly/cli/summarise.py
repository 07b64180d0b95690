from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import check_outputs, say


def summarise(
    found: Annotated[Path, typer.Argument(help="The table that detect wrote.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The visits. By default they are printed.")
    ] = None,
    gap: Annotated[
        float | None,
        typer.Option(help="The longest absence in a visit: 2 seconds, or without times 10 frames."),
    ] = None,
    counts: Annotated[Path | None, typer.Option(help="Also write counts over time.")] = None,
    every: Annotated[
        float | None, typer.Option(help="Their interval: 1 second, or without times 1 frame.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least probability that counts.")
    ] = None,
) -> None:
    """Turn detections into visits, and counts over time."""
    check_outputs([output, counts], [found])
    table = ft.read_boxes(found)
    if threshold is not None:
        if "probability" not in table:
            raise ValueError(f"--threshold needs a column 'probability' in {found}")
        table = table[table.probability >= threshold]
    visits = ft.summarise(table, gap)
    if counts:
        ft.write_boxes(ft.count(table, every), counts, format="csv")
    if output:
        ft.write_boxes(visits, output, format="csv")
        say(f"Wrote {len(visits)} visits to {output}")
    else:
        with ft.box_writer(None) as add:
            add({name: visits[name].to_numpy() for name in visits.columns})

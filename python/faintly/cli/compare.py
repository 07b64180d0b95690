from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import FramesArgument, Threads, check_outputs


def compare(
    frames: FramesArgument,
    truth: Annotated[Path, typer.Argument(help="A CSV file with every object in its frames.")],
    design: Annotated[
        list[str] | None, typer.Option(help="Give it once for each design. By default all.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="By default the commonest.")] = None,
    examples: Annotated[int, typer.Option(min=1, help="The most chips to design from.")] = 40,
    radius: Annotated[
        float | None, typer.Option(help="How far off a hit may be. By default half a box.")
    ] = None,
    figure: Annotated[
        Path, typer.Option("--output", "-o", help="The figure to write: .png, .svg or .pdf.")
    ] = Path("comparison.png"),
    threads: Threads = None,
) -> None:
    """Rank the filter designs on your own data."""
    from tqdm import tqdm

    check_outputs([figure], [frames, truth])
    if figure.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"{figure}: the figure's name must end in .png, .svg or .pdf")
    comparison = ft.compare(
        ft.read(frames),
        ft.read_boxes(truth),
        design or ft.design.NAMES,
        label=label,
        examples=examples,
        radius=radius,
        threads=threads,
        progress=lambda names: tqdm(names, unit=" designs", leave=False, disable=None),
    )
    print(comparison)
    comparison.save_figure(figure)
    print(f"Wrote {figure}")

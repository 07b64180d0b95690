from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import Axes, Channel, FramesArgument, Threads, Z, check_outputs, open_frames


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
    channel: Channel = None,
    z: Z = None,
    axes: Axes = None,
    threads: Threads = None,
) -> None:
    """Rank the filter designs on your own data."""
    from tqdm import tqdm

    source = open_frames(frames, channel, z, axes)
    check_outputs([figure], [*source.paths, truth])
    if figure.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"{figure}: the figure's name must end in .png, .svg or .pdf")
    comparison = ft.compare(
        source,
        ft.read_boxes(truth, source),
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

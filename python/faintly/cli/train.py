from pathlib import Path
from typing import Annotated, Any

import typer

import faintly as ft

from .common import Axes, Channel, Threads, Z, check_outputs, open_frames, outline_files


def _needed_with_frames(context: typer.Context, examples: Path | None) -> Path | None:
    if examples is None and context.params.get("frames") is not None:
        raise ValueError("Missing argument 'EXAMPLES'.")
    return examples


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    frames: Annotated[
        Path | None,
        typer.Argument(help="A video, a TIFF stack, a folder of images or a quoted pattern."),
    ] = None,
    examples: Annotated[
        Path | None,
        typer.Argument(
            help="A CSV file with frame or file, x, y (the centre), width, height.",
            callback=_needed_with_frames,
        ),
    ] = None,
    outlines: Annotated[
        list[Path] | None,
        typer.Option(
            help="In place of those: a mask, a CSV file of vertices, or a folder of them."
        ),
    ] = None,
    size: Annotated[
        float | None, typer.Option(help="The outlines' longer side, in pixels.")
    ] = None,
    angles: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LEAST MOST", help="How they turn, in degrees anticlockwise."),
    ] = None,
    scales: Annotated[
        tuple[float, float] | None, typer.Option(metavar="LEAST MOST", help="How they grow.")
    ] = None,
    mirror: Annotated[bool, typer.Option("--mirror", help="Their mirror images too.")] = False,
    speed: Annotated[
        float | None, typer.Option(help="Pixels per frame. By default the examples' own.")
    ] = None,
    design: Annotated[
        str | None,
        typer.Option(help="A classic filter design, such as mach, in place of the recipes."),
    ] = None,
    channel: Channel = None,
    z: Z = None,
    axes: Axes = None,
    threads: Threads = None,
) -> None:
    """Make a model from a few marked objects, or from their outlines."""
    check_outputs([output], [examples, *outline_files(outlines or [])])
    given = {"size": size, "angles": angles, "scales": scales, "mirror": mirror or None}
    poses: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if outlines and frames is None:
        if design is not None:
            raise ValueError("--design needs FRAMES and EXAMPLES")
        detector = ft.from_outlines(outlines, speed=speed, **poses)
    elif outlines or frames is None or examples is None:
        raise ValueError("give either FRAMES and EXAMPLES, or --outlines")
    elif size is not None:
        raise ValueError("--size needs --outlines")
    else:
        source = open_frames(frames, channel, z, axes)
        check_outputs([output], source.paths)
        detector = ft.train(
            source,
            examples,
            speed=speed,
            design=design,
            channel_axis=-1 if channel == "all" else None,
            threads=threads,
            **poses,
        )
    detector.save(output)
    print(f"Wrote {output}: {detector}")

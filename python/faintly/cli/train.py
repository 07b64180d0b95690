from pathlib import Path
from typing import Annotated

import typer

import faintly as ft

from .common import FramesArgument, Threads, check_outputs


def train(
    frames: FramesArgument,
    examples: Annotated[
        Path,
        typer.Argument(help="A CSV file with frame or file, x, y (the centre), width, height."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    speed: Annotated[
        float | None, typer.Option(help="Pixels per frame. By default it is measured.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Make a model from a few marked objects."""
    check_outputs([output], [frames, examples])
    detector = ft.train(ft.read(frames), ft.read_boxes(examples), speed=speed, threads=threads)
    detector.save(output)
    print(f"{detector}\nWrote {output}")

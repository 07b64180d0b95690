from pathlib import Path
from typing import Annotated, Any

import typer

import faintly as ft

from .common import check_outputs, outline_files


def simulate(
    output: Annotated[Path, typer.Option("--output", "-o", help="The TIFF stack to write.")],
    truth: Annotated[
        Path | None, typer.Option(help="The CSV file to write. By default OUTPUT with .csv.")
    ] = None,
    frames: Annotated[int | None, typer.Option(help="How many.")] = None,
    shape: Annotated[tuple[int, int] | None, typer.Option(metavar="ROWS COLUMNS")] = None,
    objects: Annotated[int | None, typer.Option(help="The most in view at once.")] = None,
    snr: Annotated[float | None, typer.Option(help="Signal to noise, in dB.")] = None,
    size: Annotated[float | None, typer.Option(help="The objects' width in pixels.")] = None,
    speed: Annotated[float | None, typer.Option(help="Pixels per frame, at most.")] = None,
    clutter: Annotated[float | None, typer.Option(help="Background over object.")] = None,
    background: Annotated[Path | None, typer.Option(help="An image, or a folder of them.")] = None,
    outlines: Annotated[
        Path | None, typer.Option(help="Plant these silhouettes: a file or a folder.")
    ] = None,
    style: Annotated[str | None, typer.Option(help="For outlines: paper, camera or video.")] = None,
    contrast: Annotated[float | None, typer.Option(help="For outlines, in grey levels.")] = None,
    noise: Annotated[float | None, typer.Option(help="For outlines, in grey levels.")] = None,
    seed: Annotated[int | None, typer.Option(min=0)] = None,
) -> None:
    """Make a noisy video of moving objects, or scenes of silhouettes, with the truth."""
    truth = truth or output.with_suffix(".csv")
    grounds = () if background is None else ft.read(background).paths
    check_outputs([output, truth], [*grounds, *outline_files([outlines])])
    given: dict[str, Any] = {
        "frames": frames,
        "shape": shape,
        "objects": objects,
        "snr": snr,
        "size": size,
        "speed": speed,
        "clutter": clutter,
        "background": background,
        "outlines": outlines,
        "style": style,
        "contrast": contrast,
        "noise": noise,
        "seed": seed,
    }
    simulation = ft.simulate(**{name: value for name, value in given.items() if value is not None})
    ft.write_stack(simulation.frames, output)
    ft.write_boxes(simulation.truth, truth)
    print(f"Wrote {output} and {truth}")

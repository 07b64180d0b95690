from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import faintly as ft

from .common import progress

if TYPE_CHECKING:
    from .._arrays import Array

_CLEAR, _FAINT, _EXAMPLES = 20, 150, 20
_CLEAR_SNR, _FAINT_SNR = 20, 12


def demo(
    folder: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")] = Path(
        "demo"
    ),
) -> None:
    """Find objects that are hard to see, in a simulated video."""
    from PIL import Image

    snr = [_CLEAR_SNR] * _CLEAR + [_FAINT_SNR] * _FAINT
    frames, truth = ft.simulate(len(snr), (128, 176), objects=5, snr=snr, seed=7)
    detector = ft.train(
        frames, truth[truth.frame < _CLEAR].sample(_EXAMPLES, random_state=0), quiet=True
    )
    frames = frames[_CLEAR:]
    truth = truth.assign(frame=truth.frame - _CLEAR).query("frame >= 0")
    print(
        f"Trained on {_EXAMPLES} boxes at {_CLEAR_SNR} dB. "
        f"Searched {_FAINT} frames at {_FAINT_SNR} dB for {len(truth)} objects.\n"
    )

    print(f"{'':16}{'found':>8}{'false per frame':>18}{'found at 0.1 false':>21}")
    panels = {}
    for name, stills in (("Single frames", True), ("Multi-frame", False)):
        panels[name] = list(detector.detect_lazily(frames, stills=stills))
        default = ft.evaluate(ft.tabulate(panels[name]), truth, 4)
        ranked = ft.evaluate(detector.detect(frames, stills=stills, top=20), truth, 4)
        print(
            f"{name:16}{default.recall:8.0%}{default.false_alarms_per_frame:18.2f}"
            f"{ranked.recall_at(0.1):21.0%}"
        )

    folder.mkdir(parents=True, exist_ok=True)
    paint = ft.Painter(detector.labels)
    with ft.video_writer(folder / "demo.mp4", 15) as add:
        for index in progress(range(_FAINT), _FAINT):
            objects = truth.loc[truth.frame == index, ["x", "y"]].to_numpy() / frames.shape[:0:-1]
            picture = _side_by_side(
                {name: paint(frames[index], found[index]) for name, found in panels.items()},
                objects,
            )
            add(picture)
            if index == _FAINT // 2:
                Image.fromarray(picture).quantize().save(folder / "demo.png", optimize=True)
    print(f"\nWrote {folder / 'demo.mp4'} and {folder / 'demo.png'}")


def _side_by_side(panels: dict[str, "Array"], objects: "Array") -> "Array":
    """Titled panels, with a ring round each object. Its place is a share of the panel's size."""
    import numpy as np
    from PIL import Image, ImageDraw

    rows, columns = next(iter(panels.values())).shape[:2]
    gap, title = 8, 30
    sheet = Image.new("RGB", (len(panels) * (columns + gap) - gap, rows + title), "#16181d")
    for index, (name, pixels) in enumerate(panels.items()):
        panel = Image.fromarray(pixels)
        for x, y in objects * (columns, rows) + 1.5:
            ImageDraw.Draw(panel).ellipse((x - 28, y - 28, x + 28, y + 28), outline="#4dd4ff")
        left = index * (columns + gap)
        sheet.paste(panel, (left, title))
        text = f"{name}  (rings: truth, boxes: found)"
        ImageDraw.Draw(sheet).text((left + 8, 6), text, "white", font_size=16)
    return np.asarray(sheet)

"""Pictures on Matplotlib axes. Each function draws on `ax=` or on new axes, and returns them."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ._arrays import as_real
from .io.places import corners, labels_of
from .pictures import COLOURS, brightness
from .summary import count

if TYPE_CHECKING:
    from .evaluation import Evaluation

__all__ = ["counts", "curve", "detections", "filter", "plane"]

_MOST_CAPTIONS = 40  # More would hide the picture.


def detections(image: ArrayLike, found: Any, *, ax: Axes | None = None) -> Axes:
    """A frame with its boxes: that frame's rows of a table, or an array from `stream`."""
    ax = _axes(ax)
    grey, boxes = brightness(image), pd.DataFrame(found)
    black, white = np.percentile(grey, [0.1, 99.9])
    ax.imshow(grey, cmap="gray", vmin=black, vmax=white)
    classes, names = labels_of(boxes)
    for row, (left, top, width, height) in enumerate(corners(boxes)):
        colour, corner = COLOURS[classes[row] % len(COLOURS)], (left - 0.5, top - 0.5)
        ax.add_artist(Rectangle(corner, width, height, fill=False, edgecolor=colour))
        if len(boxes) > _MOST_CAPTIONS:
            continue
        words = [names[classes[row]]] if len(names) > 1 else []
        words += [f"{boxes.probability.iloc[row]:.2f}"] if "probability" in boxes else []
        text = " ".join(words)
        ax.text(*corner, text, color=colour, size=8, va="bottom", clip_on=True, parse_math=False)
    return ax


def plane(scores: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A score plane, with its scale."""
    ax = _axes(ax)
    ax.figure.colorbar(ax.imshow(as_real(scores, "the plane", (2,)), cmap="magma"), ax=ax)
    return ax


def filter(weights: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """A `Filter` or a template, red where it is positive. Several channels lie side by side."""
    ax = _axes(ax)
    values = as_real(weights, "the filter", (2, 3))
    image = np.hstack(list(values)) if values.ndim == 3 else values
    ax.figure.colorbar(ax.imshow(image, cmap="RdBu_r", norm=CenteredNorm()), ax=ax)
    return ax


def curve(
    evaluation: "Evaluation",
    x: str = "recall",
    y: str = "precision",
    *,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Two columns of an evaluation's curve, such as recall against false_alarms_per_frame."""
    if absent := {x, y} - set(evaluation.curve):
        raise ValueError(
            f"the curve has {', '.join(evaluation.curve.columns)}, but no {min(absent)}"
        )
    ax = _axes(ax)
    ax.plot(evaluation.curve[x], evaluation.curve[y], **style)
    ax.set(xlabel=x.replace("_", " "), ylabel=y.replace("_", " "))
    return ax


def counts(found: pd.DataFrame, every: float | None = None, *, ax: Axes | None = None) -> Axes:
    """The most objects in one frame over time, with a line for each file and label."""
    table, ax = count(found, every), _axes(ax)
    clock = "time" if "time" in table else "frame"
    groups = table.groupby(["file", "label"], sort=False)
    lines = [ax.step(rows[clock], rows.greatest_count, where="post")[0] for _, rows in groups]
    names = [f"{rows.file.iloc[0]} {rows.label.iloc[0]}".strip() for _, rows in groups]
    for text in ax.legend(lines, names).get_texts():
        text.set_parse_math(False)
    ax.set(xlabel="seconds" if clock == "time" else "frame", ylabel="objects", ylim=(0, None))
    return ax


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]

"""What a comparison found, as a table and a figure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from .._arrays import Array
from ..evaluation import Evaluation
from ..filter import Filter
from ..io.frames import PathLike
from ..io.writing import replacing
from .trial import Trial

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 7
_COLOURED = 8


@dataclass(frozen=True, eq=False)
class Entry:
    """One method, with the settings that were best on the tuning frames."""

    name: str
    settings: str
    filter: Filter | None
    evaluation: Evaluation
    standard_error: float
    design_seconds: float
    frame_seconds: float
    peak: Array


class Comparison:
    """`table` has a row for each design, best first, and `entries` holds the rest by name."""

    def __init__(self, label: str, trial: Trial, entries: list[Entry]) -> None:
        ranked = sorted(entries, key=lambda entry: -entry.evaluation.average_precision)
        self.entries = {entry.name: entry for entry in ranked}
        self.table = pd.DataFrame(
            {
                "design": entry.name,
                "average_precision": entry.evaluation.average_precision,
                "standard_error": entry.standard_error,
                "design_ms": 1e3 * entry.design_seconds,
                "frame_ms": 1e3 * entry.frame_seconds,
                "settings": entry.settings,
            }
            for entry in ranked
        )
        self.summary = (
            f"{label}: designed from {len(trial.chips)} true and {len(trial.false_chips)} false "
            f"chips, tuned on {len(trial.tune)} frames, scored on "
            f"{trial.truth.frame.isin(trial.test).sum()} objects in {len(trial.test)} other frames"
        )

    def __repr__(self) -> str:
        digits = {"average_precision": 3, "standard_error": 3, "design_ms": 1, "frame_ms": 2}
        return f"{self.summary}\n{self.table.round(digits).to_string(index=False)}"

    def figure(self) -> "Figure":
        """The curves, then each design's first template beside its scores round one object."""
        from matplotlib.figure import Figure

        rows = -(-len(self.entries) // _COLUMNS)
        figure = Figure(figsize=(14, 4.6 + 1.6 * rows), layout="constrained")
        figure.suptitle(self.summary)
        above, below = figure.subfigures(2, height_ratios=[4.6, 1.6 * rows], squeeze=False).flat
        precision, alarms = above.subplots(1, 2)
        cells = below.add_gridspec(rows, 2 * _COLUMNS)
        below.suptitle("Each template (the first, if there are several) and its peak on one object")
        for place, (name, entry) in enumerate(self.entries.items()):
            curve = entry.evaluation.curve
            style = {"color": "0.8", "linewidth": 0.8, "zorder": 1}
            if place < _COLOURED:
                style = {"label": f"{name} {entry.evaluation.average_precision:.2f}"}
            precision.plot(curve.recall, curve.precision, **style)
            alarms.plot(curve.false_alarms_per_frame, curve.recall, **style)
            template, peak = (below.add_subplot(cells[2 * place + side]) for side in (0, 1))
            template.set_title(name, loc="left", fontsize=9)
            if entry.filter is not None:
                weights = entry.filter.weights.reshape(-1, *entry.filter.shape[-2:])[0]
                template.imshow(
                    weights, "RdBu_r", vmin=-abs(weights).max(), vmax=abs(weights).max()
                )
            peak.imshow(entry.peak, "magma")
            template.set_axis_off()
            peak.set_axis_off()
        precision.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
        alarms.set(xlabel="False alarms per frame", ylabel="Recall", ylim=(0, 1.02))
        alarms.set_xscale("symlog", linthresh=0.1)
        alarms.set_xlim(left=0)
        alarms.legend(title="Average precision", loc="upper left", bbox_to_anchor=(1, 1))
        return figure

    def save_figure(self, path: PathLike) -> None:
        """Writes `figure` in the format that the name ends in, such as .png, .svg or .pdf."""
        with replacing(path) as draft:
            self.figure().savefig(draft, format=draft.suffix[1:] or "png")

"""`train`: from marked frames to a detector."""

import os

import numpy as np
import pandas as pd

from .. import _core
from .._arrays import as_threads
from ..detector import Detector
from ..filter import Filter
from ..io.boxes import read_boxes
from ..io.frames import PathLike
from ..io.reading import FrameSource, as_frames
from .choice import LEAST_EXAMPLES, Choice, Rehearsal
from .examples import locate
from .footage import Shot, gather
from .peaks import merits
from .poses import Poses
from .speed import usual_speed
from .templates import Examples, binning_for
from .threshold import noise_score_map


def train(
    frames: FrameSource,
    examples: pd.DataFrame | PathLike,
    *,
    speed: float | None = None,
    angles: tuple[float, float] | None = None,
    scales: tuple[float, float] | None = None,
    mirror: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Detector:
    """Makes a detector from a few marked objects. Others in the same frames may be unmarked.

    It tries a few recipes on examples that it holds out, and prints what it chose.

    Args:
        frames: What `read` returns, a list or 3-D array of images, or a dict of such by name.
        examples: The columns x, y (the centre), width and height, and frame, file or both. Each
            label gets a recipe of its own. A row whose reject is true marks what is not an object.
        speed: The most that objects usually move, in pixels per frame. By default it is measured.
        angles: Also find the examples turned within this range, in degrees counter-clockwise.
        scales: Also find them within this range of sizes, 1 being their own.
        mirror: Also find their mirror images.
        threads: By default all usable cores. The model does not depend on it.
        quiet: Print nothing.
    """
    source = as_frames(frames)
    table = read_boxes(examples) if isinstance(examples, str | os.PathLike) else examples
    marks = locate(table, source)
    poses = Poses(angles, scales, mirror)
    targets = []
    for label in sorted(marks.label[~marks.reject].unique()):
        own = marks[(marks.label == label) | (marks.reject & (marks.label == ""))]
        # What is marked as something else is not this.
        others = marks[~marks.reject & (marks.label != label) & marks["index"].isin(own["index"])]
        shots = gather(source, pd.concat([own, others.assign(reject=True)]), as_threads(threads))
        targets.append(_train_label(label, shots, speed, poses, as_threads(threads)))
    detector = Detector(_core.Model(targets))
    if not quiet:
        print(detector.summary)
    return detector


def _train_label(
    label: str, shots: list[Shot], speed: float | None, poses: Poses, threads: int
) -> _core.Target:
    target = _core.Target()
    target.label = label
    boxes = np.concatenate([shot.objects for shot in shots])
    target.width, target.height = np.median(boxes[:, 2:], axis=0).astype(float).round(3)
    target.binning = binning_for(shots)
    target.score_map = noise_score_map()

    examples = Examples(shots, target.binning, moving=False)
    if np.ptp(examples.chips) <= 1e-9 * max(np.abs(shot.pixels).max() for shot in shots):
        raise ValueError(f"the examples of {label!r} have no contrast")
    still = _choose(Rehearsal(target, shots, False, threads), examples, poses)
    mean = Filter(examples.appearances(examples.mean(np.arange(len(boxes))))[0].filter.weights)
    target.speed = usual_speed(shots, mean, target.binning) if speed is None else speed

    best, moving = still, _core.Recipe([])
    in_video = [shot for shot in shots if shot.background is not None]
    if 2 * sum(len(shot.objects) for shot in in_video) > len(boxes):
        movers = Examples(in_video, target.binning, moving=True)
        if _kept(movers, examples) > 0.6:
            best = _choose(Rehearsal(target, in_video, True, threads), movers, poses)
            moving = best.recipe
    target.still, target.moving = still.recipe, moving
    target.summary = _summary(target, best, len(boxes))
    return target


def _kept(movers: Examples, examples: Examples) -> float:
    """The share of the examples' contrast that is left when the background is taken out."""
    left, whole = (
        np.linalg.norm(each.mean(np.arange(len(each.chips)))[0].pixels)
        for each in (movers, examples)
    )
    return float(left / whole)


def _choose(rehearsal: Rehearsal, examples: Examples, poses: Poses) -> Choice:
    templates = poses.apply(rehearsal.choose_bank(examples))
    # The verifier knows only the examples' own way up.
    return rehearsal.complete(examples, examples.appearances(templates), verify=not poses.turned)


def _summary(target: _core.Target, choice: Choice, count: int) -> str:
    filters = len(choice.recipe.appearances)
    parts = [
        f"{filters} filter{'s' * (filters > 1)}",
        *choice.parts,
        *(["the background taken out"] if target.moving.appearances else []),
    ]
    outlook = f"Mark {LEAST_EXAMPLES} or more to learn how well it does."
    if count >= LEAST_EXAMPLES:
        expected = merits([choice.ranking])[0]
        outlook = f"Expect an average precision of about {expected:.1f} on frames like these."
    return (
        f"{target.width:.3g}x{target.height:.3g} px, up to {target.speed:.2g} px/frame, "
        f"from {count} example{'s' * (count > 1)}. Chose {', '.join(parts)}. {outlook}"
    )

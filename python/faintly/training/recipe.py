"""`train`: from marked frames to a detector."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import _core
from .._arrays import as_threads
from ..detector import Detector, images_of
from ..io.boxes import read_boxes
from ..io.frames import PathLike
from ..io.reading import FrameSource, as_frames
from .choice import LEAST_EXAMPLES, Choice, Rehearsal
from .designed import fit_design
from .examples import locate
from .footage import Shot, gather
from .peaks import Ranking, merits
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
    design: str | None = None,
    design_options: Mapping[str, Any] | None = None,
    channel_axis: int | None = None,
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
        design: Use this classic filter design, one of `design.NAMES`, in place of the recipes.
        design_options: Its keywords.
        channel_axis: The axis of each frame that holds several sensors. The design is then upcf.
        threads: By default all usable cores. The model does not depend on it.
        quiet: Print nothing.
    """
    source = as_frames(images_of(frames, channel_axis))
    table = read_boxes(examples, source) if isinstance(examples, str | os.PathLike) else examples
    marks = locate(table, source)
    poses = Poses(angles, scales, mirror)
    design = design or (None if channel_axis is None else "upcf")
    if design is None and design_options:
        raise ValueError("design_options need a design")
    if design is not None and poses != Poses(None, None, False):
        raise ValueError("angles, scales and mirror cannot be combined with a design")
    labels = sorted(marks.label[~marks.reject].unique())
    if len(labels) > 256:
        raise ValueError(f"a model has from 1 to 256 labels, not {len(labels)}")
    targets, workers = [], as_threads(threads)
    for label in labels:
        own = marks[(marks.label == label) | (marks.reject & (marks.label == ""))]
        # What is marked as something else is not this.
        others = marks[~marks.reject & (marks.label != label) & marks["index"].isin(own["index"])]
        shots = gather(
            source,
            pd.concat([own, others.assign(reject=True)]),
            workers,
            channel_axis,
            design is not None,
        )
        target = _core.Target()
        target.label = label
        boxes = np.concatenate([shot.objects for shot in shots])
        target.width, target.height = np.median(boxes[:, 2:], axis=0).astype(float).round(3)
        if design is None:
            parts, ranking = _fit_recipes(target, shots, poses, workers)
        else:
            parts = [f"the design {design}"]
            ranking = fit_design(
                target, shots, design, design_options or {}, workers
            ).ranking_by_z()
        target.speed = usual_speed(shots, target) if speed is None else speed
        target.summary = _summary(target, parts, ranking, len(boxes))
        targets.append(target)
    detector = Detector(_core.Model(targets))
    if not quiet:
        print(detector.summary)
    return detector


def _fit_recipes(
    target: _core.Target, shots: list[Shot], poses: Poses, threads: int
) -> tuple[list[str], Ranking]:
    """Gives the target a recipe for single frames and, if the examples move, one for video."""
    target.binning = binning_for(shots)
    target.score_map = noise_score_map()
    examples = Examples(shots, target.binning, moving=False)
    if np.ptp(examples.chips) <= 1e-9 * max(np.abs(shot.pixels).max() for shot in shots):
        raise ValueError(f"the examples of {target.label!r} have no contrast")
    still = _choose(Rehearsal(target, shots, False, threads), examples, poses)

    in_video = [shot for shot in shots if shot.background is not None]
    if 2 * sum(len(shot.objects) for shot in in_video) > len(examples.chips):
        movers = Examples(in_video, target.binning, moving=True)
        # Objects that hardly move are mostly in the background themselves.
        if movers.contrast() > 0.6 * examples.contrast():
            moving = _choose(Rehearsal(target, in_video, True, threads), movers, poses)
            target.still, target.moving = still.recipe, moving.recipe
            return [*moving.parts, "the background taken out"], moving.ranking
    target.still = still.recipe
    return still.parts, still.ranking


def _choose(rehearsal: Rehearsal, examples: Examples, poses: Poses) -> Choice:
    templates = poses.apply(rehearsal.choose_bank(examples))
    # The verifier knows only the examples' own way up.
    return rehearsal.complete(examples, examples.appearances(templates), verify=not poses.turned)


def _summary(target: _core.Target, parts: list[str], ranking: Ranking, count: int) -> str:
    outlook = f"Mark {LEAST_EXAMPLES} or more to learn how well it does."
    if count >= LEAST_EXAMPLES:
        expected = merits([ranking])[0]
        outlook = f"Expect an average precision of up to {expected:.1f} on frames like these."
    if np.mean(ranking.above < 500 * count) < 0.5:
        outlook = "It cannot tell most of them from the scene: check the boxes."
    return (
        f"{target.width:.3g}x{target.height:.3g} px, up to {target.speed:.2g} px/frame, "
        f"from {count} example{'s' * (count > 1)}. Chose {', '.join(parts)}. {outlook}"
    )

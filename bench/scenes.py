"""The real scenes of the accuracy benchmark. Each trains on some frames and is scored on others."""

import functools
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

import faintly as ft


@dataclass
class Scene:
    training: list
    examples: pd.DataFrame
    frames: list
    truth: pd.DataFrame
    radius: float | None = None
    scored: range | None = None
    video: bool = True
    spot_diameter: int | None = None


def noisy(frames, deviation, seed):
    random = np.random.default_rng(seed)
    return [
        frame + np.float32(deviation) * random.standard_normal(frame.shape, np.float32)
        for frame in frames
    ]


def stretch(truth, span):
    return truth[truth.frame.isin(span)].assign(frame=lambda table: table.frame - span.start)


@functools.cache
def load(folder, frames="frames"):
    source = ft.read(folder / frames)
    truth = ft.read_boxes(folder / "truth.csv") if (folder / "truth.csv").exists() else None
    return source, [frame.astype(np.float32) for frame in source], truth


def drone(data, seed, tuning, noise=0):
    """Earlier serial numbers train and later ones are scored. Tuning never sees the last 44."""
    source, frames, truth = load(data / "drone-stills")
    order = sorted(range(len(frames)), key=lambda index: Path(source.file_of(index)).stem[-5:])
    numbers = {source.file_of(index): number for number, index in enumerate(order)}
    people = truth[truth.label == "person"]
    people = people.assign(frame=people.file.map(numbers)).drop(columns="file")
    frames = [frames[index] for index in order]
    marked, scored = (range(42), range(42, 84)) if tuning else (range(84), range(84, 128))
    if tuning and seed % 2:
        marked, scored = scored, marked
    examples = people[people.frame.isin(marked)].sample(40, random_state=seed)
    later = frames[scored.start : scored.stop]
    later = noisy(later, noise, seed) if noise else later
    return Scene(frames, examples, later, stretch(people, scored), video=False)


def walkers(data, seed, tuning, half=False, noise=0):
    """30 boxes in the clean frames 0-99. Tuning scores 100-219, and the report 220-399."""
    _, frames, truth = load(data / "walkers", "walkers.avi")
    if half:
        frames = [
            cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            for frame in frames
        ]
        truth = truth.assign(
            x=truth.x / 2 - 0.25,
            y=truth.y / 2 - 0.25,
            width=truth.width / 2,
            height=truth.height / 2,
        )
    span = range(100, 220) if tuning else range(220, 400)
    later = frames[span.start : span.stop]
    examples = truth[truth.frame < 100].sample(30, random_state=seed)
    return Scene(
        frames[:100], examples, noisy(later, noise, seed) if noise else later, stretch(truth, span)
    )


@functools.cache
def beads(folder):
    import trackpy

    _, frames, _ = load(folder)
    found = [
        trackpy.locate(frame, 11, invert=False, minmass=BEAD_MASS).assign(frame=index)
        for index, frame in enumerate(255 - np.array(frames))
    ]
    return frames, pd.concat(found, ignore_index=True)[["frame", "x", "y"]].assign(
        width=9.0, height=9.0
    )


BEAD_MASS = 100


def particles(data, seed, tuning, noise=30):
    """40 boxes in the clean frames 0-9. Tuning scores 10-59's left third, the report the rest."""
    frames, truth = beads(data / "particles")
    examples = truth[truth.frame < 10].sample(40, random_state=seed)
    left, right = (0, 213) if tuning else (213, 640)
    later = stretch(truth[truth.x.between(left, right - 1)], range(10, 60))
    test = noisy([frame[:, left:right] for frame in frames[10:]], noise, seed)
    return Scene(
        frames[:10], examples, test, later.assign(x=later.x - left), radius=3, spot_diameter=11
    )


def possum(data, seed, tuning):
    """Frames 39-48 are marked, and 49-67 scored in a run over the whole clip."""
    _, frames, truth = load(data / "possum")
    return Scene(frames[:49], truth[truth.frame <= 48], frames, truth, scored=range(49, 68))


def flight(data, seed, tuning, noise=10):
    """People from the drone stills walk over a real ground, under a panning, shaking camera."""
    stills = drone(data, 0, tuning)
    grounds = load(data / "backgrounds", "")[1]
    random = np.random.default_rng(seed + (0 if tuning else 100))

    def video(source, people, ground, count, deviation):
        people = people[
            people.x.between(20, 619) & people.y.between(20, 491) & people.height.between(14, 24)
        ]
        chips = [
            cut_out(source[row.frame], row)
            for row in people.sample(10, random_state=random).itertuples()
        ]
        return walk(ground, chips, count, deviation, random)

    marked = video(stills.training, stills.examples, grounds[seed % 5], 50, 2)
    later = video(stills.frames, stills.truth, grounds[(seed + 2) % 5], 100, noise)
    return Scene(marked[0], marked[1].sample(40, random_state=seed), *later)


def cut_out(frame, box):
    """How the person differs from the ground round them, faded out past their box."""
    chip = cv2.getRectSubPix(frame, (33, 33), (box.x, box.y))
    down, across = (
        np.clip((side / 2 + 2 - abs(np.arange(-16, 17))) / 3, 0, 1)
        for side in (box.height, box.width)
    )
    window = np.outer(down, across)
    return (
        (window * (chip - np.median(chip[window == 0]))).astype(np.float32),
        box.width,
        box.height,
    )


def walk(ground, chips, count, deviation, random, shape=(256, 320), contrast=0.4):
    def moved(image, x, y, size):
        return cv2.warpAffine(image, np.array([[1, 0, x], [0, 1, y]]), size)

    extent = np.array(shape[::-1])
    room = np.array(ground.shape[::-1]) - extent - 16
    time = np.arange(count)[:, None]
    camera = (
        8
        + room * (0.5 + 0.45 * np.sin(time / 70 + random.uniform(0, 6, 2)))
        + random.normal(0, 0.7, (count, 2))
    )
    frames, truth = [moved(ground, *-corner, shape[::-1]) for corner in camera], []
    for chip, width, height in chips:
        heading = random.uniform(0, 2 * np.pi) + np.cumsum(random.normal(0, 0.05, count))
        path = np.cumsum(
            random.uniform(1, 2.5) * np.column_stack([np.cos(heading), np.sin(heading)]), axis=0
        )
        path += random.uniform(0, extent) + camera[count // 2] - path[count // 2] - camera
        for index, (x, y) in enumerate(path):
            frames[index] += contrast * moved(chip, x - 16, y - 16, shape[::-1])
            if 0 <= x < extent[0] and 0 <= y < extent[1]:
                truth.append((index, x, y, width, height))
    table = pd.DataFrame(truth, columns=["frame", "x", "y", "width", "height"])
    return noisy(frames, deviation, random.integers(1000)), table


SCENES = {
    "drone stills": drone,
    "drone stills, noise 20": functools.partial(drone, noise=20),
    "walkers": walkers,
    "walkers, half size": functools.partial(walkers, half=True),
    "walkers, noise 150": functools.partial(walkers, noise=150),
    "walkers, half size, noise 150": functools.partial(walkers, half=True, noise=150),
    "particles, noise 30": particles,
    "possum": possum,
    "moving camera": flight,
}

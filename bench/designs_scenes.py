"""Turntable objects in real clutter, with their truth."""

import numpy as np
import pandas as pd
from PIL import Image
from scipy import ndimage

import faintly as ft

SIDE = 32
CELL = 48


def view(data, number, pose):
    """One of 72 views at 32x32, and how much of each pixel the object covers."""
    pixels = np.asarray(Image.open(data / "turntable" / f"obj{number}__{pose % 72}.png"), float)
    inside = ndimage.binary_fill_holes(pixels > 12)
    return [each.reshape(SIDE, 4, SIDE, 4).mean(axis=(1, 3)) for each in (pixels * inside, inside)]


def ground(data, generator, side):
    """A square of a thermal scene."""
    scenes = ft.read(data / "backgrounds")
    scene = scenes[int(generator.integers(len(scenes)))]
    top, left = (generator.integers(room - side) for room in scene.shape[:2])
    return np.array(scene[top : top + side, left : left + side], float)


def paste(frame, picture, cover, x, y):
    """Puts the picture's centre at (x, y), between pixels if need be."""
    top, left = y - (SIDE - 1) / 2, x - (SIDE - 1) / 2
    picture, cover = (
        ndimage.shift(np.pad(each, (0, 1)), (top % 1, left % 1), order=1, mode="grid-constant")
        for each in (picture, cover)
    )
    patch = frame[int(top) :, int(left) :][: SIDE + 1, : SIDE + 1]
    patch += picture - cover * patch


def stills(data, number, seed, noise=8):
    """Frames, truth and split for a 90 degree sector. Only every other pose is designed from.

    Each frame has the object twice, and four other objects as decoys.
    """
    generator = np.random.default_rng([number, seed])
    start = generator.integers(72)
    known, unseen = start + np.arange(0, 20, 2), start + np.arange(1, 18, 2)
    poses = [*known, *known, *generator.choice(unseen, 12), *np.tile(unseen, 4)]
    others = [each for each in range(1, 11) if each != number]
    frames, rows = [], []
    for index, pair in enumerate(np.reshape(poses, (-1, 2))):
        frame = ground(data, generator, 4 * CELL)
        shown = [(number, pose) for pose in pair]
        shown += [(each, generator.integers(72)) for each in generator.choice(others, 4)]
        for cell, (which, pose) in zip(generator.permutation(16), shown, strict=False):
            y, x = CELL * (np.array(divmod(cell, 4)) + 0.5) + generator.uniform(-6, 6, 2)
            picture, cover = view(data, which, pose)
            paste(frame, generator.uniform(0.75, 1.25) * picture, cover, x, y)
            if which == number:
                rows.append((index, x, y, SIDE, SIDE))
        frames.append(frame + noise * generator.standard_normal(frame.shape))
    truth = pd.DataFrame(rows, columns=["frame", "x", "y", "width", "height"])
    return frames, truth, (range(10), range(10, 16), range(16, len(frames)))

"""36 outlines beside OpenCV's linemod, on stills."""

import functools
import itertools

import numpy as np
import outlines_data as data
from peers_linemod import Linemod, colour
from speed_cases import Case
from speed_jobs import Contest

import faintly as ft

SCENE = (480, 640)
STYLES = ("paper", "camera")
# linemod's pyramid takes only multiples of 80.
CASES = [Case(shape, 36, 70, "uint8") for shape in (SCENE, (720, 1280), (1040, 1920))]


class Outlines:
    def __init__(self, options):
        self.masks = data.masks(options)
        self.detector, self.linemod = ft.from_outlines(self.masks), Linemod(self.masks)
        self.scenes = functools.cache(
            lambda style: data.scenes(options, self.masks, style, 50, SCENE)
        )

    def mosaics(self, style, shape):
        """Scenes side by side, so that a larger frame is as crowded as a small one."""
        scenes = self.scenes(style).frames[:36].astype(np.uint8).reshape(4, 3, 3, *SCENE)
        whole = scenes.swapaxes(2, 3).reshape(4, 3 * SCENE[0], 3 * SCENE[1])
        return whole[:, : shape[0], : shape[1]]

    def contest(self, case, threads=1):
        """A call takes the next still. linemod's leaves out the colouring and the thinning."""
        frames = np.concatenate([self.mosaics(style, case.shape) for style in STYLES])
        pictures = itertools.cycle([colour(frame) for frame in frames])
        results = self.detector.stream(itertools.cycle(frames), stills=True, threads=threads)
        rivals = {"linemod": lambda: self.linemod.match(next(pictures))}
        return Contest(lambda: next(results), rivals, rounds=2 * len(frames))

    def accuracy(self):
        print(f"linemod takes {len(self.linemod.boxes)} of the {len(self.masks)} shapes\n")
        rows = []
        for style in STYLES:
            scene = self.scenes(style)
            frames = scene.frames.astype(np.uint8)
            theirs = data.judge(self.linemod.detect(map(colour, frames)), scene)
            points = {
                "faintly": data.judge(self.detector.detect(frames, stills=True), scene),
                "linemod": theirs,
                "linemod, best threshold": theirs.least_cost(),
            }
            rows += [[style, name, *data.cells(point)] for name, point in points.items()]
        data.table(["Scenes", "Detector", *data.MEASURES], rows)

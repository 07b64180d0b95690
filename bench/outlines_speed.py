"""Outlines beside OpenCV's linemod: time and accuracy on 640x480 stills, on one core, and memory.

linemod is in opencv-contrib-python-headless 4.
"""

import resource

import cv2
import numpy as np
import outlines_data as data
import pandas as pd
from timing import machine, race

import faintly as ft

LINEMOD_THRESHOLD = 80
MARGIN = 16


class Linemod:
    """LINE-2D with its default pyramid, and a template from each mask."""

    def __init__(self, masks):
        self.detector = cv2.linemod.getDefaultLINE()
        self.boxes = {}
        for name, mask in masks.items():
            picture = np.pad(255 * mask.astype(np.uint8), MARGIN)
            grown = cv2.dilate(picture, np.ones((3, 3), np.uint8))
            # A thin shape has too few features inside its own mask.
            for object_mask in (picture, grown, np.empty((0, 0), np.uint8)):
                index, box = self.detector.addTemplate([colour(picture)], name, object_mask)
                if index >= 0:
                    left, top, width, height = cv2.boundingRect(picture)
                    centre = left + (width - 1) / 2 - box[0], top + (height - 1) / 2 - box[1]
                    self.boxes[name] = (*centre, width, height)
                    break

    def match(self, picture):
        return self.detector.match([picture], LINEMOD_THRESHOLD)[0]

    def detect(self, pictures):
        """Its matches, thinned by the rule of sequential thresholding."""
        rows = []
        for frame, picture in enumerate(pictures):
            kept = []
            for match in self.match(picture):
                dx, dy, width, height = self.boxes[match.class_id]
                x, y = match.x + dx, match.y + dy
                if not any(
                    abs(x - u) <= max(width, w) / 2 and abs(y - v) <= max(height, h) / 2
                    for u, v, w, h in kept
                ):
                    kept.append((x, y, width, height))
                    rows.append((frame, x, y, match.class_id, match.similarity))
        return pd.DataFrame(rows, columns=["frame", "x", "y", "label", "score"])


def colour(grey):
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


def compare(options, masks, linemod, style):
    scene = data.scenes(options, masks, style, 50, (480, 640))
    frames = scene.frames.astype(np.uint8)
    pictures = [colour(frame) for frame in frames]
    detector = ft.from_outlines(masks)
    # Ours includes its set-up. linemod's leaves out that, the colouring and the thinning.
    seconds = race(
        lambda: list(detector.stream(frames, stills=True, threads=1)),
        lambda: [linemod.match(picture) for picture in pictures],
        least=options.runs,
    )
    results = detector.detect(frames, stills=True), linemod.detect(pictures)
    for name, time, found in zip(("faintly", "linemod"), seconds, results, strict=True):
        yield [
            style,
            name,
            f"{1000 * time / len(frames):.1f}",
            *data.cells(data.judge(found, scene)),
        ]
    yield [style, "linemod, best threshold", "", *data.cells(data.judge(found, scene).least_cost())]


def memory(options, masks):
    """1,000 different outlines. The peak is the whole process's."""
    shapes = list(ft.outline.polygons(masks).values())
    random = np.random.default_rng(0)
    many = [shapes[index % len(shapes)] * random.uniform(0.9, 1.3, 2) for index in range(1000)]
    frames = data.scenes(options, masks, "camera", 3, (480, 640)).frames
    ft.from_outlines(many).detect(frames, threads=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Peak memory with 1,000 outlines: {peak:.0f} MB\n")


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    masks = data.masks(options)
    memory(options, masks)
    linemod = Linemod(masks)
    print(f"{machine()}, OpenCV {cv2.__version__}")
    print(f"linemod takes {len(linemod.boxes)} of the {len(masks)} shapes\n")
    rows = [row for style in ("paper", "camera") for row in compare(options, masks, linemod, style)]
    data.table(["Scenes", "Detector", "ms per frame", *data.MEASURES], rows)


if __name__ == "__main__":
    main()

"""OpenCV's linemod, which is in opencv-contrib-python-headless 4."""

import cv2
import numpy as np
import pandas as pd

THRESHOLD = 80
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
        return self.detector.match([picture], THRESHOLD)[0]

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

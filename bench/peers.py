"""The same jobs as people do them today, with OpenCV and NumPy."""

import cv2
import numpy as np


def match_all(image, templates, method):
    return [cv2.matchTemplate(image, template, method) for template in templates]


def filter_all(image, templates):
    return [
        cv2.filter2D(image, cv2.CV_32F, template, borderType=cv2.BORDER_REFLECT)
        for template in templates
    ]


class Psr:
    """The ring's areas are kept between calls."""

    def __init__(self, shape, outer=16, inner=4):
        self.sizes = [(2 * radius + 1,) * 2 for radius in (outer, inner)]
        self.per_pixel = 1 / self.ring(np.ones(shape, np.float32))

    def ring(self, plane):
        outer, inner = (
            cv2.boxFilter(plane, -1, size, normalize=False, borderType=cv2.BORDER_CONSTANT)
            for size in self.sizes
        )
        outer -= inner
        return outer

    def __call__(self, plane):
        centre, deviation = (value.item() for value in cv2.meanStdDev(plane))
        plane = plane - centre
        mean = self.ring(plane)
        mean *= self.per_pixel
        variance = self.ring(plane * plane)
        variance *= self.per_pixel
        variance -= mean * mean
        np.maximum(variance, 1e-6 * deviation**2, out=variance)
        plane -= mean
        plane /= np.sqrt(variance, out=variance)
        return plane


class Recursion:
    """The pointwise recursion with one separable kernel. Overflow is only clipped."""

    def __init__(self, taps, shape, emergence=3e-6, disappearance=0.03):
        self.across = taps.astype(np.float32)
        self.down = self.across * np.float32(1 - disappearance)
        self.newcomers = emergence / shape[0]
        self.posterior = np.full(shape, self.newcomers / disappearance, np.float32)

    def update(self, log_ratios):
        weights = np.empty_like(self.posterior)
        denominator = np.ones(weights.shape[1:], np.float32)
        for last, log_ratio, weight in zip(self.posterior, log_ratios, weights, strict=True):
            cv2.sepFilter2D(
                last, -1, self.across, self.down, weight, (-1, -1), self.newcomers,
                cv2.BORDER_CONSTANT,
            )  # fmt: skip
            denominator -= weight
            weight *= np.exp(np.minimum(log_ratio, 80))
            denominator += weight
        weights *= 1 / denominator
        self.posterior = weights
        return weights


def best_match(image, chips, method=cv2.TM_CCOEFF_NORMED):
    best = cv2.matchTemplate(image, chips[0], method)
    for chip in chips[1:]:
        cv2.max(best, cv2.matchTemplate(image, chip, method), best)
    return best


def maxima(plane, threshold, radius=(4, 4)):
    """The rows, columns and values of the peaks."""
    square = np.ones((2 * radius[1] + 1, 2 * radius[0] + 1), np.uint8)
    flat = np.flatnonzero((plane >= threshold) & (plane == cv2.dilate(plane, square)))
    return *np.unravel_index(flat, plane.shape), plane.ravel()[flat]


def cut_chips(frames, examples, margin=0.0):
    """Chips of the examples' median size, with `margin` of the shorter side added all round."""
    width, height = examples.width.median(), examples.height.median()
    size = [2 * round(side / 2 + margin * min(width, height)) + 1 for side in (width, height)]
    return [
        cv2.getRectSubPix(np.asarray(frames[frame], np.float32), size, (x, y))
        for frame, x, y in examples[["frame", "x", "y"]].itertuples(index=False)
    ]


def detect(frames, chips, box, method=cv2.TM_CCOEFF_NORMED, top=50):
    """Each frame's best peaks. Frames are mirrored, so that objects at the edges count too."""
    import pandas as pd  # Here, since it would slow the start of peers_detect.py.

    rows, columns = (side // 2 for side in chips[0].shape)
    radius = [max(round(0.4 * side), 2) for side in box]
    found = []
    for index, frame in enumerate(frames):
        image = np.asarray(frame, np.float32)
        # OpenCV loses a faint signal on a large offset.
        image = image - image.mean()
        image = cv2.copyMakeBorder(image, rows, rows, columns, columns, cv2.BORDER_REFLECT)
        y, x, score = maxima(best_match(image, [c - c.mean() for c in chips], method), 0, radius)
        best = np.argsort(-score)[:top]
        found.append(np.column_stack([np.full(len(best), index), x[best], y[best], score[best]]))
    table = pd.DataFrame(np.vstack(found), columns=["frame", "x", "y", "score"])
    return table.astype({"frame": int})

"""The detector and its training on real scenes."""

import time

import pandas as pd
import peers
from scenes import SCENES
from speed_table import show
from timing import race

import faintly as ft

NAMES = ("drone stills", "walkers", "walkers, half size", "particles, noise 30", "moving camera")


def measure(scene):
    start = time.perf_counter()
    detector = ft.train(scene.training, scene.examples, threads=1, quiet=True)
    training = time.perf_counter() - start
    chips, frames = peers.cut_chips(scene.training, scene.examples[:8]), scene.frames[:44]
    ours, theirs = race(
        lambda: list(detector.stream(frames, threads=1)),
        lambda: [peers.maxima(peers.best_match(frame, chips), 0.5) for frame in frames],
        least=3,
        warm_ups=0,
    )
    area = scene.training[0].size / frames[0].size
    return {
        "stream ms": 1e3 * ours / len(frames),
        "ratio": theirs / ours,
        "training s": training,
        "in frames of the peer": training / (area * theirs / len(frames)),
    }


def scenes(options):
    """Models of real scenes do more work: a verifier, a background, perhaps a bank."""
    names = [name for name in NAMES if options.matches(name)]
    show(pd.DataFrame({"scene": n, **measure(SCENES[n](options.data, 0, False))} for n in names))

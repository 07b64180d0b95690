"""Speed beside OpenCV on one core, then two threads and memory. Run it on an idle machine.

Given the folder of the data sets, it times the detector and its training on real scenes too.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import peers
from scenes import SCENES
from timing import machine, race

import faintly as ft

SHAPES = [(512, 640), (720, 1280), (1080, 1920)]
BANKS = [(4, 12), (8, 16), (6, 24), (8, 32), (4, 48)]  # Templates, and their side.
RANDOM = np.random.default_rng(2027)


def correlation(shape, count, side, threads):
    image = RANDOM.integers(0, 256, shape).astype(np.float32)
    templates = RANDOM.standard_normal((count, side, side), np.float32)
    bank = ft.Bank(templates, threads=threads)
    yield (
        "Bank.correlate",
        lambda: bank.correlate(image),
        lambda: peers.match_all(image, templates, cv2.TM_CCORR),
    )
    yield (
        "Bank.ncc",
        lambda: bank.ncc(image),
        lambda: peers.match_all(image, templates, cv2.TM_CCOEFF_NORMED),
    )


def planes(shape, count, side, threads):
    scores = RANDOM.standard_normal((count, *shape), np.float32)
    psr = peers.Psr(shape)
    np.testing.assert_allclose(ft.psr(scores[0]), psr(scores[0]), atol=1e-3)
    yield "psr", lambda: ft.psr(scores, threads=threads), lambda: [psr(each) for each in scores]

    log_ratios = scores - 0.6
    taps = cv2.getGaussianKernel(9, 1.5)
    ours = ft.Accumulator([taps @ taps.T] * count, threads=threads)
    theirs = peers.Recursion(taps, scores.shape)
    np.testing.assert_allclose(ours.update(log_ratios), theirs.update(log_ratios), rtol=1e-3)
    # Fresh noise each time, as in a video: the same plane again and again would saturate.
    video = [np.roll(log_ratios, 37 * step, axis=2) for step in range(3)]
    our_video, their_video = itertools.cycle(video), itertools.cycle(video)
    yield (
        "Accumulator.update",
        lambda: ours.update(next(our_video)),
        lambda: theirs.update(next(their_video)),
    )


def trained(shape, side):
    """A detector for objects that fill a template of this side, its chips, and 8-bit frames."""
    frames, truth = ft.simulate(12, shape, objects=10, snr=20, size=side / 1.4, seed=side)
    frames = np.clip(128 + (frames - frames.mean()) * 20 / frames.std(), 0, 255).astype(np.uint8)
    examples = truth.sample(40, random_state=0)
    chips = peers.cut_chips(frames, examples[:8].assign(width=side - 1, height=side - 1))
    return ft.train(frames, examples, quiet=True), chips, frames


def stream(shape, count, side, threads):
    detector, chips, frames = trained(shape, side)
    there_and_back = [*frames, *frames[-2:0:-1]]
    results = detector.stream(itertools.cycle(there_and_back), threads=threads)

    def peer_on(dtype):
        images = itertools.cycle([frame.astype(dtype) for frame in there_and_back])
        templates = [chip.astype(dtype) for chip in chips]
        return lambda: peers.maxima(peers.best_match(next(images), templates), 0.5)

    yield "Detector.stream", lambda: next(results), peer_on(np.uint8), peer_on(np.float32)


def geometric_mean(values):
    return np.exp(np.log(values).mean())


def against_peers():
    rows = []
    for shape, (count, side), job in itertools.product(
        SHAPES, BANKS, (correlation, planes, stream)
    ):
        for name, *rivals in job(shape, count, side, threads=1):
            ours, *theirs = race(*rivals)
            size = f"{shape[1]}x{shape[0]}"
            rows.append(
                (name, size, count, side, 1e3 * ours, 1e3 * min(theirs), min(theirs) / ours)
            )
    table = pd.DataFrame(rows, columns=["job", "frame", "bank", "side", "ms", "peer ms", "ratio"])
    print(table.sort_values("job", kind="stable").round(2).to_string(index=False))
    summary = table.groupby("job", sort=False).ratio.agg([geometric_mean, "min", "max"])
    print(summary.round(2).to_string())


def real_scenes(data):
    """Models trained on real scenes do more work: a verifier, a background, perhaps a bank."""
    for name in (
        "drone stills",
        "walkers",
        "walkers, half size",
        "particles, noise 30",
        "moving camera",
    ):
        scene = SCENES[name](data, 0, False)
        start = time.perf_counter()
        detector = ft.train(scene.training, scene.examples, threads=1, quiet=True)
        training = time.perf_counter() - start
        chips = peers.cut_chips(scene.training, scene.examples[:8])
        ours, theirs = race(
            lambda detector=detector, scene=scene: list(
                detector.stream(scene.frames[:44], threads=1)
            ),
            lambda chips=chips, scene=scene: [
                peers.maxima(peers.best_match(frame, chips), 0.5) for frame in scene.frames[:44]
            ],
            least=3,
        )
        area = scene.training[0].size / scene.frames[0].size
        print(
            f"{name:22} stream {1e3 * ours / 44:.1f} ms, {theirs / ours:.1f}x the peer; training "
            f"{training:.1f} s, or {training / (area * theirs / 44):.0f} of the peer's frames"
        )


def two_threads():
    gains = {}
    for shape, job in itertools.product(SHAPES, (correlation, planes, stream)):
        for one, two in zip(
            job(shape, 6, 24, threads=1), job(shape, 6, 24, threads=2), strict=True
        ):
            # In bursts, as in a video, so that the second thread is awake.
            bursts = [lambda run=run: [run() for _ in range(16)] for run in (one[1], two[1])]
            slow, quick = race(*bursts)
            gains.setdefault(one[0], []).append(slow / quick)
    for name, values in gains.items():
        print(f"{name:20} two threads over one: {geometric_mean(values):.2f}")


STREAM_MEMORY = """
import re, sys, numpy as np, faintly as ft
noise = np.random.default_rng(0).integers(0, 256, (1200, 1920), np.uint8)
frames = (noise[index % 120 :][:1080] for index in range(2000))
for index, found in enumerate(ft.load(sys.argv[1]).stream(frames), 1):
    if index in (100, 2000):
        peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
        print(f"1080p stream, whole process, after {index} frames: {peak / 1024:.0f} MB")
"""


def memory():
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.json")
        trained(SHAPES[0], 12)[0].save(model)
        subprocess.run([sys.executable, "-c", STREAM_MEMORY, model], check=True)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(f"{machine()}, OpenCV {cv2.__version__}, NumPy {np.__version__}")
    against_peers()
    two_threads()
    memory()
    if len(sys.argv) > 1:
        real_scenes(Path(sys.argv[1]))

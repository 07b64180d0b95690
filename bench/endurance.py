"""Time and memory as the job grows tenfold, and over a very long stream. Linux only."""

import argparse
import itertools
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import faintly as ft


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def cost(detector, frames, count):
    """Milliseconds per frame, megabytes above the start's, and detections per frame."""
    list(detector.stream(frames[:1, :99, :99], threads=1))
    before, start = megabytes("VmRSS"), time.perf_counter()
    Path("/proc/self/clear_refs").write_text("5")
    there_and_back = itertools.cycle([*frames, *frames[-2:0:-1]])
    found = sum(map(len, detector.stream(itertools.islice(there_and_back, count), threads=1)))
    return 1e3 * (time.perf_counter() - start) / count, megabytes("VmHWM") - before, found / count


def scaling(clear, examples):
    plain = ft.train(clear, examples, quiet=True)
    wide = {"scales": (0.6, 1.7), "mirror": True}
    jobs = {
        "640x512, 200 frames, 10 objects": (plain, (512, 640), 10, 200),
        "10x the area": (plain, (1620, 2024), 10, 60),
        "10x the length": (plain, (512, 640), 10, 2000),
        "10x the objects": (plain, (512, 640), 100, 200),
        "a bank": (ft.train(clear, examples, quiet=True, **wide), (512, 640), 10, 200),
    }
    for name, (detector, shape, objects, count) in jobs.items():
        frames = ft.simulate(20, shape, objects=objects, snr=18).frames
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            each, memory, found = pool.submit(cost, detector, frames, count).result()
        filters = re.search(r"\d+ filters?", detector.summary)[0]
        print(f"{name:32} {each:6.1f} ms a frame {memory:5.0f} MB {found:6.1f} found  {filters}")


def long_stream(detector, count):
    """The same 1,000 frames again and again, so every lap should be the same."""
    frames = ft.simulate(1000, (64, 64), objects=2, snr=14).frames
    results = detector.stream(itertools.cycle(frames), threads=1)
    for part in range(1, 6):
        start = time.perf_counter()
        scores = [
            (len(found), found["score"].sum()) for found in itertools.islice(results, count // 5)
        ]
        micros = 1e6 * (time.perf_counter() - start) / len(scores)
        found, total = np.sum(scores[-1000:], axis=0)
        del scores
        print(
            f"{part * count // 5:9} frames: {micros:.0f} us a frame, {megabytes('VmRSS'):.0f} MB; "
            f"the last lap found {found:.0f} with a mean score of {total / found:.4f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1_000_000)
    frames, truth = ft.simulate(40, snr=20, seed=1)
    examples = truth.sample(40, random_state=0)
    scaling(frames, examples)
    long_stream(ft.train(frames, examples, quiet=True), parser.parse_args().frames)

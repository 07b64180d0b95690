"""Time and memory as the job grows tenfold, and over a very long stream. Linux only."""

import argparse
import itertools
import json
import multiprocessing
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import faintly as ft

LAP = 1000


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def cost(detector, frames, count):
    """Milliseconds per frame, peak megabytes above the start's, and detections per frame."""
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    before, start = megabytes("VmRSS"), time.perf_counter()
    there_and_back = itertools.cycle([*frames, *frames[-2:0:-1]])
    found = sum(map(len, detector.stream(itertools.islice(there_and_back, count), threads=1)))
    return 1e3 * (time.perf_counter() - start) / count, megabytes("VmHWM") - before, found / count


def with_bank(detector, times):
    """The same detector with each filter so many times, so that only the bank's size differs."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.json"
        detector.save(path)
        model = json.loads(path.read_text())
        for recipe in ("still", "moving"):
            model["targets"][0][recipe]["appearances"] *= times
        path.write_text(json.dumps(model))
        return ft.load(path)


def scaling(detector, rows, count):
    shape, large = ((round(side), round(1.25 * side)) for side in (rows, rows * 10**0.5))
    jobs = {
        f"{shape[1]}x{rows}, {count} frames, 10 objects": (detector, shape, 10, count),
        "10x the area": (detector, large, 10, count),
        "10x the length": (detector, shape, 10, 10 * count),
        "10x the bank": (with_bank(detector, 10), shape, 10, count),
        "10x the objects": (detector, shape, 100, count),
    }
    print("| Job | ms a frame | MB | Found a frame |\n|---|---|---|---|")
    for name, (model, size, objects, length) in jobs.items():
        frames = ft.simulate(20, size, objects=objects, snr=18).frames
        # In a process of its own, no job reuses the memory of the last.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            each, memory, found = pool.submit(cost, model, frames, length).result()
        print(f"| {name} | {each:.2f} | {memory:.0f} | {found:.1f} |", flush=True)


def long_stream(detector, count):
    """The same frames again and again, so every lap after the first should be the same."""
    frames = ft.simulate(LAP, (64, 64), objects=2, snr=14).frames
    results = detector.stream(itertools.cycle(frames), threads=1)
    laps = max(count // (5 * LAP), 1)
    print("\n| Frames | us a frame | MB | Found in the last lap | Their mean score | Mean x |")
    print("|---|---|---|---|---|---|")
    for part in range(1, 6):
        start = time.perf_counter()
        for _ in range(laps):
            found = np.concatenate(list(itertools.islice(results, LAP)))
        micros = 1e6 * (time.perf_counter() - start) / (laps * LAP)
        print(
            f"| {part * laps * LAP} | {micros:.0f} | {megabytes('VmRSS'):.0f} | {len(found)} "
            f"| {found['score'].mean():.4f} | {found['x'].mean():.4f} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=512, help="of the usual job's frames")
    parser.add_argument("--length", type=int, default=200, help="the usual job's frames")
    parser.add_argument("--frames", type=int, default=1_000_000, help="of the long stream")
    options = parser.parse_args()
    clear, truth = ft.simulate(40, snr=20, seed=1)
    trained = ft.train(clear, truth.sample(40, random_state=0), quiet=True)
    scaling(trained, options.rows, options.length)
    long_stream(trained, options.frames)

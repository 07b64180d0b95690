"""Heap allocations per frame, and the peak memory of whole processes."""

import subprocess
import sys

import numpy as np
import outlines_data
import pandas as pd
from speed_cases import KEPT, SHAPES, clip
from speed_cpp import Cpp
from speed_table import show

import faintly as ft

STREAM = """
import re, sys, numpy as np, faintly as ft
name, model, pictures, *checks = sys.argv[1:]
pictures = np.load(pictures)
frames = (pictures[index % len(pictures)] for index in range(int(checks[-1])))
for index, found in enumerate(ft.load(model).stream(frames), 1):
    if str(index) in checks:
        peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
        print(f"{name}, after {index} frames: {peak / 1024:.0f} MB")
"""


def allocations(options):
    """Calls of the allocator by a warmed-up `Detector::process`. Its result needs one."""
    results = []
    for side in (12, 48):
        detector, _, frames, _ = clip(SHAPES[0], side)
        for job, threads in (("stream", 1), ("stream", 2), ("recording", 1)):
            process = Cpp(job, {"model": detector, "frames": frames}, threads)
            calls = [(process(), process.allocations, process.result) for _ in range(200)]
            _, counts, found = np.transpose(calls[100:])
            results.append((job, side, threads, counts.mean(), counts.max(), found.mean()))
    show(pd.DataFrame(results, columns=["job", "side", "threads", "mean", "most", "detections"]))


def peak(name, detector, frames, *checks):
    model, pictures = KEPT / "model.json", KEPT / "frames.npy"
    detector.save(model)
    np.save(pictures, frames)
    subprocess.run(
        [sys.executable, "-c", STREAM, name, model, pictures, *map(str, checks)], check=True
    )


def memory(options):
    """The peak of a whole Python process, with its few frames."""
    noise = np.random.default_rng(0).integers(0, 256, (5, *SHAPES[-1]), np.uint8)
    peak("1080p stream", clip(SHAPES[0], 12).detector, noise, 100, 1000)
    if options.data:
        masks = outlines_data.masks(options)
        shapes, random = list(ft.outline.polygons(masks).values()), np.random.default_rng(0)
        many = [shapes[index % len(shapes)] * random.uniform(0.9, 1.3, 2) for index in range(1000)]
        frames = outlines_data.scenes(options, masks, "camera", 3, (480, 640)).frames
        peak("1,000 outlines at 640x480", ft.from_outlines(many), frames, 3)
    print()

"""Timing in which the rivals take turns, so that a busy moment hits both alike."""

import platform
import statistics
import time
from pathlib import Path


def race(*rivals, seconds=0.5, least=5):
    """The median seconds of each function, after one call to warm up."""
    for rival in rivals:
        rival()
    times = [[] for _ in rivals]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < least or time.perf_counter() < deadline:
        for rival, own in zip(rivals, times, strict=True):
            start = time.perf_counter()
            rival()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()

"""Timing in which the rivals take turns, so that a busy moment hits both alike."""

import contextlib
import ctypes
import os
import platform
import statistics
import time
from pathlib import Path


class Seconds(float):
    """What a rival returns if it keeps its own time, as another process must."""


def time_of(rival):
    start = time.perf_counter()
    result = rival()
    return result if isinstance(result, Seconds) else time.perf_counter() - start


def race(*rivals, seconds=0.5, least=5, warm_ups=1):
    """The median seconds of each function."""
    for rival in rivals * warm_ups:
        rival()
    rounds = []
    deadline = time.perf_counter() + seconds
    while len(rounds) < least or time.perf_counter() < deadline:
        rounds.append([time_of(rival) for rival in rivals])
    return [statistics.median(own) for own in zip(*rounds, strict=True)]


@contextlib.contextmanager
def held_to(count):
    """Holds this thread, and the threads and processes that it starts, to so many cores."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def keep_the_heap():
    """Otherwise glibc hands the peers' temporary planes back, and they pay for page faults."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**30)
        ctypes.CDLL(None).mallopt(mmap_max, 0)


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()

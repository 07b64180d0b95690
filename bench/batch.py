"""Two workers against one, and the start-up against NumPy's. Run it on an idle machine."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from timing import machine, race

import faintly as ft


def start_up(repeats):
    commands = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "import faintly": [sys.executable, "-c", "import faintly"],
        "faintly --help": [Path(sys.executable).with_name("faintly"), "--help"],
    }
    runs = (
        partial(subprocess.run, each, check=True, capture_output=True) for each in commands.values()
    )
    times = race(*runs, least=5 * repeats)
    print("| Whole process | ms | Times NumPy's |\n|---|---|---|")
    for name, seconds in zip(commands, times, strict=True):
        print(f"| `{name}` | {1000 * seconds:.0f} | {seconds / times[0]:.2f} |")


def on_cores(cores):
    """Holds this thread, and those that it starts, to some cores.

    Otherwise a lone worker would decode on a second core, and be more than one worker.
    """
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, cores)


def write_video(path, clip, length):
    with ft.video_writer(path, 30) as add:
        for index in range(length):
            add(np.dstack([clip[index % len(clip)]] * 3))


def cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def workers(folder, length, repeats):
    frames, truth = ft.simulate(100, (240, 320), snr=18, seed=1)
    clip = np.clip(2 * (frames - 1000) + 100, 0, 255).astype(np.uint8)
    detector = ft.train(clip, truth.sample(30, random_state=0), quiet=True)
    write_video(folder / "long.mp4", clip, length)
    write_video(folder / "short0.mp4", clip, length // 8)
    for index in range(1, 8):
        (folder / f"short{index}.mp4").hardlink_to(folder / "short0.mp4")

    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else [0, 1]

    def search(pattern, **options):
        def run():
            on_cores(cores[: options.get("threads")])
            ft.detect_many(detector, folder / pattern, **options)

        return run

    print("| 320x240 H.264 | One worker, frames/s | Two | Gain |\n|---|---|---|---|")
    with cluster(1) as small, cluster(2) as large, Client(small) as one, Client(large) as two:
        for client in (one, two):
            for worker, core in zip(client.nthreads(), cores, strict=False):
                client.run(on_cores, [core], workers=[worker])
        rows = {
            "Dask, 8 videos": [search("short*", client=each) for each in (one, two)],
            f"Dask, one video of {length} frames": [
                search("long.mp4", client=each, stretch=length // 2) for each in (one, two)
            ],
            "Local threads, 8 videos": [search("short*", threads=each) for each in (1, 2)],
        }
        for name, rivals in rows.items():
            slow, quick = race(*rivals, seconds=0, least=repeats)
            print(f"| {name} | {length / slow:.0f} | {length / quick:.0f} | {slow / quick:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=4000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(machine(), end="\n\n")
    start_up(arguments.repeats)
    print()
    with tempfile.TemporaryDirectory() as scratch:
        workers(Path(scratch), arguments.frames, arguments.repeats)

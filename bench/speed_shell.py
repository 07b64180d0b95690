"""`faintly detect` on an MP4 as a whole process, beside the same job as an OpenCV script."""

import itertools
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from speed_cases import KEPT, clip
from speed_jobs import Contest, stream
from timing import Seconds, held_to, race, time_of

import faintly as ft

FRAMES = 200
# Otherwise glibc hands OpenCV's temporary planes back after each call, and the script spends a
# third of its time on page faults. Ours runs as it comes.
KEEP_THE_HEAP = {"MALLOC_TRIM_THRESHOLD_": str(2**30), "MALLOC_MMAP_THRESHOLD_": str(2**30)}


def video_of(case):
    rows, columns = case.shape
    path = KEPT / f"{columns}x{rows}-{case.side}px-{FRAMES}.mp4"
    if not path.exists():
        with ft.video_writer(path, 30) as add:
            for frame in itertools.islice(
                itertools.cycle(clip(case.shape, case.side).frames), FRAMES
            ):
                add(np.dstack([frame] * 3))
    return path


def quicker_type(case):
    ways = stream(case).peers
    times = race(*ways.values(), seconds=0, least=2)
    return list(ways)[np.argmin(times)].split()[-1]


def detect(case, threads=1):
    detector, chips, _, truth = clip(case.shape, case.side)
    video, model, templates = video_of(case), KEPT / "model.json", KEPT / "chips.npy"
    detector.save(model)
    np.save(templates, np.round(chips).astype(quicker_type(case)))

    def process(name, *arguments, **environment):
        def run():
            table = KEPT / "found.csv"
            table.unlink(missing_ok=True)
            command, env = [sys.executable, *arguments, table], os.environ | environment
            # Or one would decode on a core that the other leaves idle.
            with held_to(threads):
                seconds = time_of(partial(subprocess.run, command, env=env, check=True))
            judge(f"{name}, {case}", pd.read_csv(table), truth)
            return Seconds(seconds)

        return run

    command = ["-m", "faintly", "detect", model, video, "--threads", str(threads), "--output"]
    script = [Path(__file__).with_name("peers_detect.py"), templates, video]
    peer = process("OpenCV script", *script, **KEEP_THE_HEAP)
    return Contest(process("faintly detect", *command), {"script": peer}, warm_ups=0, rounds=1)


def judge(name, found, truth):
    """Shows that each went through the whole video, and what it made of the first frames."""
    first = found.loc[found.frame <= truth.frame.max(), ["frame", "x", "y", "score"]]
    score = ft.evaluate(first, truth, match_labels=False)
    print(
        f"{name}: {len(found)} rows up to frame {found.frame.max()}, recall {score.recall:.2f}, "
        f"{score.false_alarms_per_frame:.1f} false alarms a frame",
        file=sys.stderr,
    )

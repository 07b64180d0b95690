"""Ours beside itself: its limits, its parts, and a second thread."""

from functools import partial

import numpy as np
import pandas as pd
import speed_jobs as jobs
from speed_cases import MIDDLING, USUAL, normal
from speed_cpp import Cpp
from speed_table import ROWS, show, summarise
from timing import race


def report(results, *columns):
    if results:
        table = pd.DataFrame(results)
        show(table)
        show(summarise(table, *columns))


def limits(options):
    """Our time over that of the bare transforms, or of one copy of the input into kept memory."""
    results = []
    for name, job, cases in (
        ("correlate", partial(jobs.bank, "correlate", []), USUAL),
        ("psr", jobs.psr, MIDDLING),
        ("update", jobs.update, MIDDLING),
    ):
        for case in options.chosen(name, cases):
            contest = job(case)
            inputs = contest.cpp[1]
            if name == "correlate":
                limit = Cpp("transforms", inputs)
            else:
                limit = partial(np.copyto, *normal((2, case.count, *case.shape)))
            ours, cpp, least = race(contest.ours, Cpp(name, inputs), limit, seconds=0.2)
            times = {"limit ms": 1e3 * least, "Python": ours / least, "C++": cpp / least}
            results.append({"row": name, "case": str(case), **times})
    report(results, "Python", "C++")


def recursion(options):
    """The recursion's time over a stream's and over correlation's.

    In a stream it runs on cells, and "with evidence" adds the step that only faint objects need.
    `update` is at every pixel, with a subclass for each template.
    """
    results = []
    for case in options.chosen("stream", ROWS["stream"].cases[::2]):
        inputs = jobs.stream(case).cpp[1]
        parts = ("stream", "stream_correlation", "stream_recursion", "stream_evidence")
        rivals = (Cpp(part, inputs) for part in parts)
        whole, filters, own, evidence = race(*rivals, seconds=0.3, warm_ups=20)
        for name, seconds in (("stream", own), ("stream, with evidence", own + evidence)):
            shares = {"over correlation": seconds / filters, "over stream": seconds / whole}
            results.append({"row": name, "case": str(case), "ms": 1e3 * seconds, **shares})
    for case in options.chosen("update", MIDDLING):
        own, filters = race(jobs.update(case).ours, jobs.bank("correlate", [], case).ours)
        shares = {"over correlation": own / filters, "over stream": np.nan}
        results.append({"row": "update", "case": str(case), "ms": 1e3 * own, **shares})
    report(results, "over correlation", "over stream")


def threads(options):
    """Two threads over one. For `detect` they are cores, on which decoding can overlap."""
    results = []
    for name in ("correlate", "ncc", "one-off", "psr", "update", "stream", "detect"):
        row = ROWS[name]
        middling = row.cases[len(row.cases) // 6 :: len(row.cases) // 3]
        for case in options.chosen(name, row.cases[:1] if name == "detect" else middling):
            runs = [row.job(case, count).ours for count in (1, 2)]
            if name == "detect":
                slow, quick = race(*runs, seconds=0, least=1, warm_ups=0)
            else:
                # In bursts, as in a video, so that the second thread is awake.
                slow, quick = race(*(partial(_burst, run) for run in runs), seconds=0.3, least=3)
            results.append({"row": name, "case": str(case), "gain": slow / quick})
    report(results, "gain")


def _burst(run):
    for _ in range(8):
        run()

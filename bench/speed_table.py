"""Ours beside the peers: the usual sizes against their goals, and a sweep of unusual inputs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import speed_jobs as jobs
import speed_shell
from scipy.stats import gmean
from speed_cases import SHAPES, UNUSUAL, USUAL, Case
from speed_cpp import Cpp
from timing import race


class Row(NamedTuple):
    job: Callable
    cases: list
    goal: float
    """The least geometric mean of the peer's time over ours."""


ROWS = {
    "correlate": Row(jobs.correlate, USUAL, 3),
    "fftw": Row(jobs.fftw, USUAL, 1.5),
    "ncc": Row(jobs.ncc, USUAL, 6),
    "one-off": Row(jobs.one_off, [case._replace(count=1, cold=True) for case in USUAL], 2),
    "psr": Row(jobs.psr, [Case(shape, count) for shape in SHAPES for count in (4, 6, 8)], 5),
    "update": Row(jobs.update, [Case(shape, count) for shape in SHAPES for count in (4, 6, 8)], 4),
    "stream": Row(jobs.stream, [case._replace(count=8, dtype="uint8") for case in USUAL], 5),
    "detect": Row(speed_shell.detect, [Case(shape, 8, 12, "uint8") for shape in SHAPES], 3),
}


def show(table):
    print(table.to_string(index=False, na_rep="", float_format="{:.3f}".format), end="\n\n")


def summarise(table, *columns):
    """The geometric mean of each column by row, and the extremes of the first."""
    groups = table.groupby("row", sort=False)
    extremes = groups[columns[0]].agg(least="min", most="max")
    means = groups[list(columns)].agg(gmean)
    return means[[columns[0]]].join([extremes, means[list(columns[1:])]]).reset_index()


def checked_cpp(job, inputs, expected):
    rival = Cpp(job, inputs)
    np.testing.assert_allclose(rival.result, expected, rtol=1e-4, err_msg="C++ differs")
    return rival


def measure(name, case, contest, with_cpp=False):
    cpp = [checked_cpp(*contest.cpp)] if with_cpp and contest.cpp else []
    for own in [contest.ours, *cpp] * contest.warm_ups:
        own()
    rivals = [contest.ours, *contest.peers.values(), *cpp]
    ours, *times = race(*rivals, seconds=0.3, least=contest.rounds, warm_ups=0)
    in_cpp = times.pop() if cpp else np.nan
    theirs, peer = min(zip(times, contest.peers, strict=True))
    return {
        "row": name,
        "case": str(case),
        "ms": 1e3 * ours,
        "C++ ms": 1e3 * in_cpp,
        "peer": peer,
        "peer ms": 1e3 * theirs,
        "ratio": theirs / ours,
        "C++ ratio": theirs / in_cpp,
    }


def table(options, rows=ROWS):
    """The peer's time over ours at the usual sizes, from Python and from C++."""
    results = pd.DataFrame(
        measure(name, case, row.job(case), options.cpp)
        for name, row in rows.items()
        for case in options.chosen(name, row.cases)
    )
    if not results.empty:
        show(results)
        summary = summarise(results, "ratio", "C++ ratio")
        summary["goal"] = [rows[name].goal for name in summary.row]
        show(summary.assign(met=(summary.ratio >= summary.goal) & (summary.least >= 1)))


def sweep(options):
    """Unusual inputs, each beside its fastest peer, the worst first."""
    results = pd.DataFrame(
        measure(
            name, case, (jobs.correlate_anyhow if name == "correlate" else ROWS[name].job)(case)
        )
        for name, cases in UNUSUAL.items()
        for case in options.chosen(name, cases)
    )
    if not results.empty:
        show(results.dropna(axis="columns").sort_values("ratio"))

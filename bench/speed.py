"""Every feature's speed beside its fastest peer, on one thread each. Run it on an idle machine.

It needs the `bench` extra. Outlines and real scenes need DATA, the folder of the data sets.
"""

import argparse
import inspect
import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import speed_avx2
import speed_outlines
from speed_cases import KEPT
from speed_costs import limits, recursion, threads
from speed_memory import allocations, memory
from speed_scenes import scenes
from speed_table import ROWS, Row, sweep, table
from timing import keep_the_heap, machine


class Options(argparse.Namespace):
    tuning = False  # The outlines are those that no constant was set with.

    def matches(self, case):
        return not self.case or any(text in str(case) for text in self.case)

    def chosen(self, row, cases):
        left_out = row in ROWS and self.rows and row not in self.rows
        return [] if left_out else list(filter(self.matches, cases))

    @property
    def rows(self):
        return [name for name in self.only if name in ROWS]


def in_new_process(options, environment, *arguments):
    data = [options.data] if options.data else []
    cases = ["--case", *options.case] if options.case else []
    command = [sys.executable, __file__, *data, *arguments, *cases]
    subprocess.run(command, env=os.environ | environment, check=True)


def outlines(options):
    """36 outlines beside linemod: time, and then accuracy on 50 stills of 640x480."""
    if hasattr(cv2, "linemod"):
        rivals = speed_outlines.Outlines(options)
        table(options, {"outlines": Row(rivals.contest, speed_outlines.CASES, 2)})
        rivals.accuracy()
    elif options.linemod:
        path = os.pathsep.join(filter(None, [options.linemod, os.getenv("PYTHONPATH")]))
        in_new_process(options, {"PYTHONPATH": path}, "--only", "outlines")
    else:
        print("Left out: this OpenCV has no linemod. See --linemod.\n")


def avx2(options):
    """The table again without AVX-512, by default at 1280x720."""
    rows = [name for name in options.rows or ROWS if name != "detect"]
    sizes = ["--case", "1280x720"]  # The user's own come later, and replace it.
    if rows:
        environment = speed_avx2.environment_for_peers()
        in_new_process(options, environment, "--held-to-avx2", "--no-cpp", "--only", *rows, *sizes)


PARTS = {
    part.__name__: part
    for part in (
        *(table, outlines, sweep, limits, recursion),
        *(allocations, threads, avx2, memory, scenes),
    )
}


def parse():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, nargs="?", metavar="DATA")
    names = f"parts ({', '.join(PARTS)}) or rows ({', '.join(ROWS)}). Rows alone mean the table"
    add("--only", nargs="+", default=[], choices=[*PARTS, *ROWS], metavar="NAME", help=names)
    add("--case", nargs="+", metavar="TEXT", help="only cases with such a text, like 640x512")
    add("--no-cpp", dest="cpp", action="store_false", help="leave C++ out of the table")
    add("--linemod", metavar="FOLDER", help="pip's --target for opencv-contrib-python-headless 4")
    add("--held-to-avx2", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args(namespace=Options())


def main():
    options = parse()
    if options.held_to_avx2:
        speed_avx2.hold_ours()
    sys.stdout.reconfigure(line_buffering=True)
    cv2.setNumThreads(1)
    keep_the_heap()
    KEPT.mkdir(parents=True, exist_ok=True)
    print(f"{machine()}, OpenCV {cv2.__version__}, NumPy {np.__version__}\n")
    for name in [name for name in options.only or PARTS if name in PARTS] or ["table"]:
        print(f"## {name}: {inspect.getdoc(PARTS[name])}\n")
        if name in ("outlines", "scenes") and not options.data:
            print("Left out: it needs DATA.\n")
        else:
            PARTS[name](options)


if __name__ == "__main__":
    main()

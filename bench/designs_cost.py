"""Each design's time and peak memory for chips of 64x64: python bench/designs_cost.py"""

import tracemalloc
from functools import partial

import numpy as np
from scipy import ndimage
from timing import machine, race

import faintly as ft


def cost(name, count):
    """A quarter of the chips are false ones, for the designs that need them."""
    white = np.random.default_rng(0).standard_normal((count, 64, 64))
    chips = ndimage.gaussian_filter(white, (0, 2, 2)) + 0.02 * white
    false = count // 4 if name in ("ssqsdf", "rqqcf") else 0
    design = partial(ft.design.design_filter, name, chips[false:], chips[:false])
    (seconds,) = race(design, seconds=0.2, least=3)
    tracemalloc.start()
    design()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1e3 * seconds:.1f} | {peak / 1e6:.0f}"


if __name__ == "__main__":
    print(machine())
    print("| Design | 20 chips, ms | MB | 200 chips, ms | MB |\n|---|---|---|---|---|")
    for name in ft.design.NAMES:
        print(f"| `{name}` | {cost(name, 20)} | {cost(name, 200)} |")

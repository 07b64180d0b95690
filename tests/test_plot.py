import io

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import faintly as ft


def test_a_box_encloses_its_pixels_and_its_label_stays_text():
    boxes = pd.DataFrame({"x": 23.5, "y": 13.5, "width": 8, "height": 8, "label": ["a", r"$\no$"]})
    ax = ft.plot.detections(np.eye(40), boxes, ax=Figure().subplots())
    assert_allclose(ax.patches[0].get_bbox().extents, [19.5, 9.5, 27.5, 17.5])
    ax.figure.savefig(io.BytesIO())


def test_planes_filters_and_curves_show_their_values(detector, faint):
    axes = Figure().subplots(4)
    weights = np.arange(12.0).reshape(3, 4) - 2
    assert_array_equal(ft.plot.plane(weights, ax=axes[0]).images[0].get_array(), weights)
    assert ft.plot.filter(ft.Filter(weights), ax=axes[1]).images[0].get_clim() == (-9, 9)
    found = detector.detect(faint.frames)
    scored = ft.evaluate(found, faint.truth)
    assert_array_equal(ft.plot.curve(scored, ax=axes[2]).lines[0].get_xdata(), scored.curve.recall)
    assert ft.plot.counts(found, ax=axes[3]).lines[0].get_ydata().sum() == len(found)

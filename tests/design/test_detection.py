"""Every design runs in a detector, and survives its file."""

import numpy as np
import pandas as pd
import pytest

import faintly as ft
from faintly import _core


@pytest.fixture(scope="module")
def scene():
    generator = np.random.default_rng(0)
    rows, columns = np.indices((21, 21)) - 10
    shape = np.exp(-(rows**2 + columns**2) / 8) - np.exp(
        -((rows - 3) ** 2 + (columns - 4) ** 2) / 4
    )
    chips, false = 0.05 * generator.standard_normal((2, 8, 21, 21))
    frame = 0.05 * generator.standard_normal((90, 120))
    frame[30:51, 60:81] += shape
    return chips + shape, false, frame


@pytest.mark.parametrize("name", ft.design.NAMES)
def test_a_saved_design_finds_its_object(name, scene, tmp_path):
    chips, false, frame = scene
    target = _core.Target()
    target.width = target.height = 12
    target.still = _core.Recipe(
        [_core.Appearance(ft.design.design_filter(name, chips, false).to_core(), 12, 12)]
    )
    detector = ft.Detector(_core.Model([target]))
    detector.save(tmp_path / "model.json")
    found = ft.load(tmp_path / "model.json").detect([frame], top=1)
    pd.testing.assert_frame_equal(found, detector.detect([frame], top=1))
    assert np.hypot(found.x[0] - 70, found.y[0] - 40) < 1.5

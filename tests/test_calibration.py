import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from references import noise
from scipy.stats import norm

import faintly as ft


def test_self_calibrated_ratios_of_noise_have_a_mean_of_one():
    calibrator = ft.Calibrator()
    ratios = [np.exp(calibrator.update(5 + 3 * noise((300, 300), seed))) for seed in range(8)]
    assert calibrator.calibration.centre == pytest.approx(5, abs=0.15)
    assert calibrator.calibration.deviation == pytest.approx(3, rel=0.03)
    assert calibrator.calibration.memory > 0.95
    assert np.mean(ratios) == pytest.approx(1, abs=0.25)


def test_scores_that_repeat_get_no_memory():
    calibrator = ft.Calibrator()
    for seed in range(4):
        calibrator.update(noise((100, 100)) + 0.1 * noise((100, 100), seed + 1))
    assert calibrator.calibration.memory < 0.05


@pytest.mark.parametrize("filler", [0, np.nan])
def test_flat_and_missing_areas_are_left_out(filler):
    plane = 2 * noise((600, 600))
    plane[:, 60:] = filler
    calibrator = ft.Calibrator()
    assert np.isfinite(calibrator.update(plane)).all()
    assert calibrator.calibration.deviation == pytest.approx(2, rel=0.08)


def test_distributions_are_fitted_per_filter_and_subclass():
    means, scores, marks = np.array([[0, 5, 2], [1, 3, 7]]), noise((300, 2, 30, 30)), []
    scores += means[:, 0, None, None]
    for frame, planes in enumerate(scores):
        for subclass, x in enumerate((7, 22)):
            planes[:, 15, x] += means[:, subclass + 1] - means[:, 0]
            marks.append((frame, x, 15, subclass))
    truth = pd.DataFrame(marks, columns=["frame", "x", "y", "subclass"])
    fitted = ft.ScoreDistributions.fit(scores, truth)
    assert_allclose(fitted.means, means, atol=0.2)
    assert_allclose(fitted.deviations, 1, atol=0.15)


@pytest.mark.parametrize("joint", [False, True])
def test_fitted_ratios_are_quotients_of_densities(joint):
    means, deviations = np.array([[0, 5, 2], [1, 3, 7]]), np.array([[1, 1.2, 1.1], [2, 1.9, 1.5]])
    scores = np.random.default_rng(0).uniform(-2, 6, (2, 5, 21))
    densities = norm.logpdf(scores[:, None], means[..., None, None], deviations[..., None, None])
    ratios = densities[:, 1:] - densities[:, :1]
    expected = ratios.sum(axis=0) if joint else ratios[[0, 1], [0, 1]]
    assert_allclose(
        ft.ScoreDistributions(means, deviations, joint).log_ratios(scores), expected, atol=1e-4
    )


@pytest.mark.parametrize("deviation", [0.3, 3])
def test_a_fitted_ratio_never_falls_as_the_score_rises(deviation):
    distributions = ft.ScoreDistributions(np.array([[0, 4]]), np.array([[1, deviation]]))
    assert np.diff(distributions.log_ratios(np.linspace(-50, 50, 200)[None])).min() >= 0

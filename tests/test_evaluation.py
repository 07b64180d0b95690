import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from references import boxes
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import faintly as ft


def test_a_case_worked_on_paper():
    truth = boxes((0, 10, 10), (0, 50, 50), (3, 10, 10))
    found = boxes((0, 10, 13), (0, 11, 10), (1, 10, 10), (3, 14, 10)).assign(score=[4, 3, 2, 1])
    result = ft.evaluate(found, truth, 5)
    assert (result.hits, result.misses, result.false_alarms, result.frames) == (2, 1, 2, 4)
    assert (result.precision, result.false_alarms_per_frame) == (0.5, 0.5)
    assert result.average_precision == pytest.approx((1 + 2 / 4) / 3)
    assert result.position_error == pytest.approx(np.sqrt((9 + 16) / 2))
    assert result.recall_at(0.25) == pytest.approx(1 / 3)
    assert (result.false_alarms_at(0.6), result.false_alarms_at(0.9)) == (0.5, np.inf)


@given(st.integers(0, 1000))
def test_every_threshold_gets_as_many_hits_as_it_can(seed):
    random = np.random.default_rng(seed)
    found, truth = (boxes(*random.uniform(0, [0, 15, 15], (count, 3))) for count in (12, 8))
    curve = ft.evaluate(found.assign(score=-np.arange(12)), truth, 4).curve
    near = cdist(found[["x", "y"]], truth[["x", "y"]]) <= 4
    most = [near[linear_sum_assignment(near[:kept], maximize=True)].sum() for kept in range(1, 13)]
    assert (curve.recall * 8).tolist() == most


def test_equal_scores_gain_nothing_from_their_order():
    assert ft.evaluate(boxes((0, 5, 5), (0, 50, 50)), boxes((0, 5, 5))).average_precision == 0.5


def test_labels_must_agree_if_the_tables_share_any():
    truth = boxes((0, 5, 5), (0, 50, 50)).assign(label=["deer", "boar"])
    assert ft.evaluate(truth.assign(label="deer"), truth).hits == 1
    assert ft.evaluate(truth.assign(label="deer"), truth, match_labels=False).hits == 2
    assert ft.evaluate(truth.assign(label="object"), truth).hits == 2


def test_frames_can_be_chosen_and_stills_are_matched_by_file():
    truth = boxes((0, 5, 5), (7, 5, 5))
    result = ft.evaluate(truth[1:], truth, frames=range(5, 10))
    assert (result.recall, result.frames) == (1, 5)
    stills = truth.assign(file=["a.png", "b.png"])
    assert ft.evaluate(stills[:1], stills.drop(columns="frame")).recall == 0.5
    with pytest.raises(ValueError, match="different files"):
        ft.evaluate(stills.assign(file="c.png"), stills)


def test_empty_tables_are_scored():
    truth = boxes((0, 5, 5))
    assert ft.evaluate(truth[:0], truth).misses == 1
    assert ft.evaluate(truth, truth[:0]).false_alarms == 1
    with pytest.raises(ValueError, match="x and y"):
        ft.evaluate(pd.DataFrame(), truth)


def test_recognition_and_the_point_of_least_cost():
    truth = boxes((0, 5, 5), (0, 50, 50), (1, 5, 5), (1, 90, 90)).assign(label=list("abab"))
    found = boxes((0, 5, 8), (1, 30, 30), (0, 50, 54), (1, 60, 60)).assign(
        label="a", score=[4, 3, 2, 1]
    )
    result = ft.evaluate(found, truth, 5, match_labels=False)
    assert (result.recall, result.recognition, result.conditional_recognition) == (0.5, 0.25, 0.5)
    assert result.cost == (2 + 2 / 2) / 2
    best = result.least_cost()
    assert (best.score, best.cost, best.false_alarms_per_frame) == (2, 1.25, 0.5)
    assert best.position_error == pytest.approx(np.sqrt((9 + 16) / 2))
    assert result.least_cost(false_alarm_cost=2).score == 4
    strict = ft.evaluate(found, truth, 5)
    assert (strict.recall, strict.conditional_recognition) == (0.25, 0.5)
    assert ft.evaluate(found[1::2], truth, 5).least_cost().score == np.inf
    assert np.isnan(ft.evaluate(found.assign(label="object"), truth, 5).recognition)

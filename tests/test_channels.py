"""Polynomial and quadratic filters in a bank."""

import pickle

import numpy as np
import pytest
import references
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from references import noise

import faintly as ft
from faintly._arrays import as_frame
from faintly.channel import Channel, make_channels


@given(st.integers(20, 150), st.integers(1, 20), st.integers(1, 3), st.integers(1, 3))
def test_terms_and_sensors_equal_direct_sums(rows, side, terms, sensors):
    image = 3 + noise((sensors, rows, 170)) * np.arange(1, sensors + 1)[:, None, None]
    weights, gains = noise((terms, sensors, side, 21 - side), 1), noise(terms, 2)
    channels = [Channel(sensor=index) for index in range(sensors)]
    linear = np.array([sum(map(references.correlate, image, term)) for term in weights])
    filters = [
        ft.Filter(weights, channels=channels, quadratic=gains),
        weights[0, 0],
        ft.Filter(weights[0], channels=channels),
    ]
    expected = np.tensordot(gains, linear**2, 1), references.correlate(image[0], filters[1])
    planes = ft.Bank(filters, threads=1).correlate(np.moveaxis(image, 0, -1), channel_axis=-1)
    for plane, truth in zip(planes, (*expected, linear[0]), strict=True):
        assert_allclose(plane, truth, atol=1e-5 * np.abs(truth).max())
    assert_array_equal(planes, ft.Bank(filters, threads=3).correlate(image, channel_axis=0))


@pytest.mark.parametrize("radius", [0, 3])
@pytest.mark.parametrize("shape", [(1, 1), (5, 2), (40, 70)])
def test_features_equal_their_definitions(shape, radius):
    image = 8000 + 4 * noise(shape)
    v = (image - 8001) / 2
    if radius:
        areas = references.box(np.ones(shape), radius)
        detail = v - references.box(v, radius) / areas
        v = detail / np.sqrt(1 + references.box(detail**2, radius) / areas)
    dy, dx = (each[1:-1, 1:-1] for each in np.gradient(np.pad(v, 1, "edge")))
    rise, angle = np.hypot(dx, dy), np.arctan2(dy, dx)
    expected = {"value": v, "square": v**2, "cube": v**3, "magnitude": abs(v), "gradient": rise}
    for degrees in (0, 45, 90, 135):
        near = (abs(np.cos(angle - np.radians(degrees))) - 0.5**0.5) / (1 - 0.5**0.5)
        expected[f"gradient_{degrees}"] = rise * np.maximum(near, 0)
    channels = [Channel(name, level=8001, scale=2, radius=radius) for name in expected]
    assert_allclose(make_channels(image, channels), list(expected.values()), rtol=1e-4, atol=1e-4)


def test_a_filter_survives_the_model_file():
    channels = [Channel("cube", 1, 0.1, 3.0, 2), Channel()]
    filter = ft.Filter(noise((3, 2, 5, 4)), "psr", channels=channels, quadratic=[1, -2, 0.3])
    frames, truth = ft.simulate(4, snr=25, seed=1)
    target = ft.train(frames, truth)._model.targets[0]
    target.still = ft._core.Recipe([ft._core.Appearance(filter.to_core(), 9, 9)])
    model = pickle.loads(pickle.dumps(ft._core.Model([target])))
    copy = ft._core.Bank([model.targets[0].still.appearances[0].filter], 1)
    image = noise((2, 30, 30), 1)
    assert_array_equal(copy.score(as_frame(image, channel_axis=0)), ft.Bank([filter]).score(image))


def test_bad_input_names_its_cause():
    pair = ft.Filter(noise((2, 3, 3)), channels=[Channel(), Channel(sensor=1)])
    with pytest.raises(ValueError, match="channel_axis"):
        ft.correlate(noise((9, 9, 3)), pair)
    with pytest.raises(ValueError, match="NCC needs"):
        ft.ncc(noise((2, 9, 9)), pair)
    with pytest.raises(ValueError, match="need weights of shape"):
        ft.Filter(noise((2, 3, 3)), quadratic=[1])
    with pytest.raises(ValueError, match="a feature is"):
        Channel("fourth")

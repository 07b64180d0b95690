import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from references import Recursion, noise

import faintly as ft


def chances(random, shape):
    values = random.random(shape)
    return values / values.sum()


@st.composite
def scenarios(draw):
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    shape = draw(st.tuples(st.integers(1, 70), st.integers(1, 40)))
    count = draw(st.integers(1, 3))
    sides = draw(st.tuples(*[st.sampled_from([1, 3, 5, 13])] * 2))
    separable = draw(st.booleans())
    motion = ft.Motion(
        [
            np.outer(*(chances(random, side) for side in sides))
            if separable
            else chances(random, sides)
            for _ in range(count)
        ],
        draw(st.sampled_from([None, random.dirichlet(np.ones(count), count)])),
        draw(st.sampled_from([1e-4, 2e-4 * random.uniform(0.1, 1, shape)])),
        draw(st.sampled_from([0.05, random.uniform(0.05, 0.3, shape)])),
        emergence_shares=draw(st.sampled_from([None, chances(random, count).tolist()])),
        velocity_reach=draw(st.sampled_from([0, 0, 1])),
        velocity_spacing=draw(st.sampled_from([0.75, 2])),
        jump=draw(st.sampled_from([0, 0, 0.2])),
        jump_radius=2,
    )
    return motion, 2 * random.standard_normal((4, count, *shape)) - 1, draw(st.sampled_from([0, 2]))


@given(scenarios())
def test_the_recursion_equals_its_equations_on_any_number_of_threads(scenario):
    motion, video, window = scenario
    one, three = (ft.Accumulator(motion, window=window, threads=threads) for threads in (1, 3))
    reference = Recursion(motion, video.shape[2:], window)
    for log_ratios in video:
        posterior = one.update(log_ratios)
        assert_allclose(posterior, reference.update(log_ratios), rtol=1e-4)
        assert_allclose(one.evidence(), reference.evidence, atol=1e-4)
        assert_array_equal(three.update(log_ratios), posterior)


@pytest.mark.parametrize("side", [3, 9, 11])
def test_plain_kernels_equal_the_equations_across_bands(side):
    random = np.random.default_rng(side)
    motion = ft.Motion([np.outer(chances(random, side), chances(random, 3)) for _ in range(2)])
    ours, reference = ft.Accumulator(motion, threads=3), Recursion(motion, (100, 53), 0)
    for log_ratios in 2 * noise((5, 2, 100, 53)):
        assert_allclose(ours.update(log_ratios), reference.update(log_ratios), rtol=1e-4)


def test_the_windowed_update_equals_the_paths_of_one_object():
    random = np.random.default_rng(0)
    kernels = [chances(random, (3, 3)) for _ in range(2)]
    transition = random.dirichlet([1, 1], 2)
    b, q = random.uniform(1e-3, 2e-3, (2, 3)), random.uniform(0.1, 0.2, (2, 3))
    video = 0.5 * random.standard_normal((3, 2, 2, 3))
    states = list(np.ndindex(2, 2, 3))

    moves = np.zeros((13, 13))  # The last state is "no object".
    moves[:, :12] = [b[y, x] / 2 for _, y, x in states]
    for (start, (j, y, x)), (end, (k, v, u)) in itertools.product(enumerate(states), repeat=2):
        if abs(u - x) <= 1:
            moves[start, end] += (1 - q[y, x]) * kernels[j][v - y + 1, u - x + 1] * transition[j, k]
    moves[:, 12] = 1 - moves.sum(axis=1)
    first = [b[y, x] / q[y, x] / 2 for _, y, x in states]
    first.append(1 - sum(first))
    ratios = np.column_stack([np.exp(video).reshape(3, 12), np.ones(3)])
    ends = np.zeros(13)
    for path in itertools.product(range(13), repeat=4):
        steps = (moves[path[t], path[t + 1]] * ratios[t, path[t + 1]] for t in range(3))
        ends[path[-1]] += first[path[0]] * np.prod(list(steps))

    accumulator = ft.Accumulator(kernels, transition, b, q, window=2)
    posterior = [accumulator.update(frame) for frame in video][-1]
    assert_allclose(posterior.ravel(), ends[:12] / ends.sum(), rtol=1e-5)


def test_the_motion_may_change_between_frames():
    random = np.random.default_rng(1)
    motion = ft.Motion([chances(random, (3, 3)), chances(random, (5, 5))])
    ours, reference = ft.Accumulator(motion), Recursion(motion, (40, 20), 0)
    ours.update(np.zeros((2, 40, 20)))
    reference.update(np.zeros((2, 40, 20)))
    for side, log_ratios in zip([3, 35, 1, 7], noise((4, 2, 40, 20)), strict=True):
        ours.motion = replace(
            motion,
            kernels=[np.full((side, side), side**-2.0)] * 2,
            transition=random.dirichlet([1, 1], 2) if side > 3 else None,
            emergence=random.uniform(0, 1e-3, (40, 20)),
        )
        reference.set_motion(ours.motion)
        assert_allclose(ours.update(log_ratios), reference.update(log_ratios), rtol=1e-4)


@pytest.mark.parametrize("window", [0, 3])
def test_extreme_ratios_give_probabilities(window):
    accumulator = ft.Accumulator([np.full((3, 3), 1 / 9)] * 2, window=window)
    extremes = np.random.default_rng(0).choice(
        [1e6, -1e6, np.inf, -np.inf, np.nan, 0], (9, 2, 20, 30)
    )
    for log_ratios in extremes:
        posterior = accumulator.update(log_ratios)
        assert ((posterior >= 0) & (posterior <= 1)).all()
        assert np.isfinite(accumulator.evidence()).all()


def test_huge_ratios_keep_their_difference():
    accumulator = ft.Accumulator([[[1]]] * 3, emergence=0.01)
    posterior = accumulator.update(np.array([1000, 1001, -1e6]).reshape(3, 1, 1))
    assert_allclose(posterior.ravel(), [1 / (1 + np.e), np.e / (1 + np.e), 0], rtol=1e-5)


@pytest.mark.parametrize(("dx", "dy"), [(3, -2), (-4, 5), (100, 0)])
def test_a_shift_moves_the_memory(dx, dy):
    motion = ft.Motion([np.full((3, 3), 1 / 9)], velocity_reach=1)
    ours, reference = ft.Accumulator(motion), Recursion(motion, (20, 25), 0)
    start = reference.posterior[0, 0, 0]
    first, second = 3 * noise((2, 1, 20, 25))
    ours.update(first)
    reference.update(first)
    ours.shift(dx, dy)
    padded = np.pad(reference.posterior, [(0, 0), (100, 100), (100, 100)], constant_values=start)
    reference.posterior = padded[:, 100 - dy :, 100 - dx :][:, :20, :25]
    assert_allclose(ours.update(second), reference.update(second), rtol=1e-4)


def test_a_reset_forgets_the_past_and_the_size():
    accumulator = ft.Accumulator([[[1]]])
    first = accumulator.update(noise((5, 6)))
    with pytest.raises(ValueError, match=r"7x7.*6x5"):
        accumulator.update(noise((7, 7)))
    accumulator.reset()
    accumulator.update(noise((7, 7)))
    accumulator.reset()
    assert_array_equal(accumulator.update(noise((5, 6))), first)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kernels": [np.ones((3, 3))]}, "sums to 9"),
        ({"kernels": [np.full((2, 2), 0.25)]}, "odd"),
        ({"kernels": []}, "motion kernels"),
        ({"transition": np.eye(2)}, "2x2"),
        ({"emergence": 2}, "emergence"),
        ({"disappearance": np.zeros((3, 3))}, "map is 3x3"),
        ({"window": -1}, "window"),
        ({"kernels": [[[1]]] * 2}, "1 planes"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        ft.Accumulator(**{"kernels": [[[1]]], **arguments}).update(np.zeros((4, 4)))

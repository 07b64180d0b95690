"""The detector in clutter, under a moving camera, and across cuts and jumps of gain."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from references import blob, boxes, noise
from scipy import ndimage
from user import write_video

import faintly as ft
from faintly import _core

SHAPE = (128, 160)


def rocks(seed, shape=SHAPE):
    """Ground with spots that look just like the objects."""
    random = np.random.default_rng(seed)
    ground = 60 * ndimage.gaussian_filter(random.standard_normal(shape), 4)
    for x, y in random.uniform(0, shape[::-1], (shape[0] * shape[1] // 700, 2)):
        ground += random.choice([-10, 10]) * blob(shape, x, y)
    return ground


def crossing(grounds, seed=0, stop=None):
    """Two objects cross these grounds. From frame `stop` on, they stand."""
    frames, rows = [], []
    for index, ground in enumerate(grounds):
        time = min(index, stop or index)
        places = [(15 + 2 * time, 30 + 0.5 * time), (140 - 1.5 * time, 100 - 0.3 * time)]
        objects = sum(10 * blob(SHAPE, x, y) for x, y in places)
        frames.append(100 + ground + objects + noise(SHAPE, 1000 * seed + index))
        rows += [(index, x, y) for x, y in places]
    return np.array(frames), boxes(*rows)


@pytest.fixture(scope="module")
def walker():
    frames, truth = crossing([rocks(0)] * 50)
    return ft.train(frames, truth.sample(20, random_state=0))


def f1(found, truth, first=0):
    return ft.evaluate(found, truth, 3, frames=range(first, truth.frame.max() + 1)).f1


def test_the_background_tells_objects_from_lookalikes(walker):
    frames, truth = crossing([rocks(1)] * 60, 1)
    assert "background" in walker.summary
    assert f1(walker.detect(frames, stills=True), truth) < 0.4
    assert f1(walker.detect(frames), truth) > 0.93
    assert f1(ft.tabulate(walker.stream(frames)), truth, 10) > 0.93


def test_an_object_that_stops_is_kept(walker):
    frames, truth = crossing([rocks(1)] * 300, 1, stop=40)
    assert f1(ft.tabulate(walker.stream(frames)), truth, 250) > 0.9


def test_an_object_that_never_moves_is_kept_on_calm_ground(detector):
    frames = 100 + noise((80, *SHAPE)) + 3 * blob(SHAPE, 60, 50, 3)
    assert "background" in detector.summary
    assert f1(detector.detect(frames), boxes(*[(t, 60, 50) for t in range(80)])) > 0.95


def panned(seed, count=60):
    wide = rocks(seed, (200, 300))
    corners = 10 + np.arange(count)[:, None] * [0.6, 1.7] + noise((count, 2), 7)
    return [ndimage.shift(wide, -corner)[: SHAPE[0], : SHAPE[1]] for corner in corners]


def test_the_background_follows_a_panning_shaking_camera(walker):
    grounds = panned(2)
    tracker = _core.BackgroundTracker(1)
    for index, ground in enumerate(grounds):
        tracker.add(np.float32(ground + noise(SHAPE, index)))
    assert np.std((tracker.background() - grounds[-1])[:-10, :-20]) < 0.4 < 0.1 * grounds[-1].std()
    frames, truth = crossing(grounds, 2)
    assert f1(walker.detect(frames), truth) > 0.8


def test_noise_and_moving_objects_invent_no_camera_motion(faint):
    tracker = _core.BackgroundTracker(1)
    for frame in faint.frames:
        tracker.add(frame)
    error = tracker.background() - faint.frames[:-1].mean(axis=0)
    assert error.std() < 0.08 * faint.frames.std()


def test_a_jump_of_gain_and_level_adds_no_evidence(walker):
    frames, truth = crossing([rocks(1)] * 60, 1)
    frames[30:] = 1.6 * frames[30:] - 500
    assert f1(ft.tabulate(walker.stream(frames)), truth, 28) > 0.93


def test_unrelated_stills_need_no_option(walker):
    frames = crossing([rocks(seed) for seed in range(10, 30)])[0]
    assert_frame_equal(walker.detect(frames), walker.detect(frames, stills=True))


def test_a_cut_starts_afresh(walker):
    first, second = (crossing([rocks(seed)] * 20, seed)[0] for seed in (3, 4))
    whole = ft.tabulate(walker.stream([*first, *second]))
    assert_allclose(whole.score[whole.frame >= 20], ft.tabulate(walker.stream(second)).score)


def test_looking_ahead_finds_fainter_objects(detector):
    frames, truth = ft.simulate(200, snr=8, seed=502)
    live, recorded = (
        ft.evaluate(found, truth, 4).recall_at(0.2)
        for found in (ft.tabulate(detector.stream(frames, top=9)), detector.detect(frames, top=9))
    )
    assert recorded > max(live + 0.1, 0.75)


@pytest.mark.parametrize("count", [1, 5, 13, 40])
def test_every_frame_is_answered_even_if_the_source_fails(detector, count):
    def failing():
        yield from ft.simulate(count, snr=25).frames
        raise OSError("unplugged")

    results = []
    with pytest.raises(OSError, match="unplugged"):
        results.extend(detector.detect_lazily(failing(), top=1))
    assert [found["frame"].tolist() for found in results] == [[index] for index in range(count)]


@pytest.mark.parametrize("wanted", [0.1, 1])
def test_a_number_of_false_alarms_can_be_asked_for(detector, wanted):
    stills, video = (
        len(detector.detect(noise((400, 96, 96)), false_alarms=wanted, stills=each)) / 400
        for each in (True, False)
    )
    assert 0.6 * wanted < stills < 1.4 * wanted
    assert 0.2 * wanted < video < 1.4 * wanted  # Here they come in runs, which raise the bar.


def test_a_least_distance_can_be_set(walker):
    frame = noise(SHAPE) + 30 * blob(SHAPE, 50, 50) + 25 * blob(SHAPE, 70, 50)
    assert len(walker.detect([frame])) == 2
    assert_allclose(walker.detect([frame], min_distance=25).y, [50], atol=0.5)


def test_results_do_not_depend_on_threads(walker):
    frames = crossing(panned(2, 30), 2)[0]
    one, three = (walker.detect(frames, top=5, threads=threads) for threads in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


def parts(seed, count, draw):
    """Stills with `count` things each, on a loose grid. `draw` makes one and says what it is."""
    random = np.random.default_rng(seed)
    rows, columns = np.indices((160, 200))
    frames, marks = [], []
    for index in range(count):
        frame = noise(rows.shape, 100 * seed + index)
        for y, x in 20 + 40 * np.indices((4, 5)).reshape(2, -1).T + random.uniform(-4, 4, (20, 2)):
            pixels, wanted = draw(columns - x, rows - y, random)
            frame += 25 * ndimage.gaussian_filter(pixels.astype(float), 0.7)
            marks.append((index, x, y, 12, 12, not wanted))
        frames.append(frame)
    table = pd.DataFrame(marks, columns=["frame", "x", "y", "width", "height", "reject"])
    return frames, table


def disc_or_square(x, y, random):
    size = random.uniform(4.5, 6)
    if random.random() < 0.4:
        return np.hypot(x, y) < size, True
    return np.maximum(abs(x), abs(y)) < size, False


@pytest.mark.parametrize("counter_examples", [0, 10])
def test_lookalikes_are_learnt_though_most_objects_are_unmarked(counter_examples):
    frames, table = parts(0, 12, disc_or_square)
    marks = [
        table[table.reject == reject].sample(count, random_state=0)
        for reject, count in ((False, 25), (True, counter_examples))
    ]
    detector = ft.train(frames, pd.concat(marks))
    frames, table = parts(1, 10, disc_or_square)
    assert ft.evaluate(detector.detect(frames), table, 3).f1 > 0.85


def test_objects_of_either_polarity_get_a_filter_each():
    def draw(x, y, random):
        return random.choice([-1, 1]) * (np.hypot(x, y) < 5), True

    frames, table = parts(0, 4, draw)
    detector = ft.train(frames, table.sample(30, random_state=0))
    frames, table = parts(1, 4, draw)
    assert ft.evaluate(detector.detect(frames), table, 3).f1 > 0.95


def letter(angle=0, scale=1, mirror=False):
    """An L, mirrored, scaled and turned counter-clockwise on screen."""

    def draw(x, y, random):
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        u, v = (cos * x - sin * y) / scale * (-1 if mirror else 1), (sin * x + cos * y) / scale
        return (np.maximum(abs(u), abs(v)) < 6) & ((u < -3) | ((v > 3) & (u < 3))), True

    return draw


@pytest.mark.parametrize(
    ("pose", "options"),
    [
        ({"angle": 70}, {"angles": (0, 90)}),
        ({"scale": 1.6}, {"scales": (0.8, 1.7)}),
        ({"mirror": True}, {"mirror": True}),
    ],
)
def test_other_poses_are_found_on_request(pose, options):
    frames, table = parts(0, 1, letter())
    plain, posed = (ft.train(frames, table[:5], **each) for each in ({}, options))
    frames, table = parts(1, 2, letter(**pose))
    without, with_them = (ft.evaluate(each.detect(frames), table, 1).f1 for each in (plain, posed))
    assert with_them > max(without + 0.2, 0.9)


def test_sloppy_marks_are_aligned():
    frames, table = parts(0, 2, letter())
    sloppy = table.assign(
        x=table.x + noise(40, 1).clip(-2, 2), y=table.y + noise(40, 2).clip(-2, 2)
    )
    neat, aligned = (
        ft.train(frames, marks)._model.targets[0].still.appearances[0].filter.weights
        for marks in (table, sloppy)
    )
    assert np.sum(neat * aligned) > 0.95


def walking(height=6, shape=(64, 80)):
    frames = [100 + noise(shape, t) + height * blob(shape, 15 + 3 * t, 32) for t in range(16)]
    return np.array(frames), boxes(*[(t, 15 + 3 * t, 32) for t in range(16)], size=11)


@pytest.mark.parametrize("marked", [1, 3, 5])
@pytest.mark.parametrize("height", [10, 30, 1e5])
def test_objects_like_the_few_that_are_marked_are_all_found(marked, height):
    places = 30 + 55 * np.indices((4, 4)).reshape(2, -1).T + 2 * noise((16, 2), 1)
    frame = height * sum(blob((256, 256), *place) for place in places) + noise((256, 256))
    truth = boxes(*[(0, *place) for place in places], size=11)
    assert f1(ft.train([frame], truth[:marked]).detect([frame]), truth) == 1


@pytest.mark.parametrize("level", [0, 255])
def test_an_edge_near_the_examples_is_not_learnt(level):
    frames, truth = walking()
    frames[:, :20] = level
    assert f1(ft.train(frames, truth[::3]).detect(frames), truth) > 0.9


@pytest.mark.parametrize("value", [130, 1e10, -1e20])
def test_a_hot_pixel_spoils_nothing(value):
    frames, truth = walking()
    frames[:, 5, 70] = frames[3, 0, 0] = value
    assert f1(ft.train(frames, truth[::3]).detect(frames), truth) == 1


@pytest.mark.parametrize("told", [{"label": "big"}, {"label": "small", "reject": True}])
def test_a_bigger_spot_is_not_taken_for_a_small_one(told):
    frames, truth = walking(8)
    frames += [8 * blob((64, 80), 60 - t, 12, 3.5) for t in range(16)]
    others = truth.assign(x=60 - truth.frame, y=12, **told)
    found = ft.train(frames, pd.concat([truth[::3].assign(label="small"), others[::3]])).detect(
        frames
    )
    assert f1(found[found.label == "small"], truth) > 0.9


@pytest.mark.parametrize("ratio", [2, 4])
def test_a_noisier_part_of_the_frame_breeds_no_false_alarms(detector, ratio):
    frames = 100 + noise((40, 120, 160)) * np.where(np.arange(160) < 110, 1, ratio)
    assert len(detector.detect(frames)) <= 3


@pytest.mark.parametrize(("snr", "crf"), [(14, 33), (22, 28), (26, 28), (30, 23)])
def test_compression_breeds_no_false_alarms(detector, tmp_path, snr, crf):
    frames = ft.simulate(60, (240, 320), objects=0, snr=snr, seed=5).frames
    grey = np.clip(np.rint(frames - 890), 0, 255).astype("u1")
    write_video(tmp_path / "a.mp4", grey, "libx264", "yuv420p", codec_options={"crf": str(crf)})
    assert len(detector.detect(ft.read(tmp_path / "a.mp4"))) <= 6


def test_a_long_object_ranks_once_before_a_fainter_one():
    marked = [100 + noise(SHAPE, t) + 30 * blob(SHAPE, 40, 20 + 20 * t) for t in range(3)]
    detector = ft.train(marked, boxes(*((t, 40, 20 + 20 * t) for t in range(3))))
    long = 30 * blob(SHAPE, 50, 60) + 28 * blob(SHAPE, 57, 60)
    apart = 30 * blob(SHAPE, 50, 100) + 28 * blob(SHAPE, 62, 100)
    found = detector.detect([100 + noise(SHAPE) + long + apart + 23 * blob(SHAPE, 120, 30)])
    assert len(found) == 5
    assert_allclose(found[["x", "y"]][3:], [(120, 30), (57, 60)], atol=1)


@pytest.mark.parametrize("depth", [30, 300])
def test_a_dark_spot_and_the_place_that_it_left_are_no_bright_objects(walker, depth):
    frames = [100 + noise(SHAPE, t) - depth * blob(SHAPE, 20 + 2 * t, 60) for t in range(60)]
    assert len(walker.detect(frames)) == 0
    counts = [len(found) for found in walker.stream(frames)]
    assert max(counts) <= 2
    assert sum(counts[45:]) == 0


def test_small_fast_objects_gain_from_other_frames():
    def flight(seed, height):
        places = (np.arange(60)[:, None, None] * [(9, 3), (-7, 6), (4, -9)] + 37 * seed) % (
            160,
            128,
        )
        frames = [
            noise(SHAPE, 100 * seed + t) + sum(height * blob(SHAPE, x, y, 1) for x, y in now)
            for t, now in enumerate(places)
        ]
        rows = [(t, x, y) for t, now in enumerate(places) for x, y in now]
        return frames, boxes(*rows).assign(width=5, height=5)

    frames, truth = flight(1, 12)
    detector = ft.train(frames, truth.sample(30, random_state=0))
    frames, truth = flight(2, 1.8)
    alone, together = (
        ft.evaluate(detector.detect(frames, top=10, stills=stills), truth, 3).average_precision
        for stills in (True, False)
    )
    assert alone < 0.35
    assert together > 0.7


def test_an_object_in_the_first_frame_is_seen_again_at_its_starting_place(walker):
    places = [(20 + abs((t + 30) % 60 - 30) * 3, 60) for t in range(70)]
    frames = [100 + noise(SHAPE, t) + 10 * blob(SHAPE, *at) for t, at in enumerate(places)]
    scores = [found["score"][0] for found in walker.stream(frames, top=1)]
    assert min(scores[58:63]) > 0.7 * np.median(scores[40:55]) > 0

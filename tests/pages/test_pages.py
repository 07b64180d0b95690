"""Both pages, in a real browser."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect, sync_playwright
from user import succeed

import faintly as ft

HOSTILE = '=</script><img src=x onerror="document.title=1">, {{7*7}}'


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if path is None and "CI" not in os.environ:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda each: each.url.startswith(("file:", "data:")) or faults.append(each))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    page.close()
    assert faults == []


def visit(page, path):
    page.goto(path.as_uri())
    expect(page.locator("#status")).not_to_be_empty()


def download(page, path):
    with page.expect_download() as started:
        page.click("#download")
    started.value.save_as(path)
    return ft.read_boxes(path)


def drag(page, box, side, magnified=1):
    """Drags round a box of a square frame."""
    view = page.locator("#view").bounding_box()
    zoom = magnified * view["height"] / side
    middle = np.array([view["x"] + view["width"] / 2, view["y"] + view["height"] / 2])
    centre = middle + zoom * (np.array([box.x, box.y]) + 0.5 - side / 2)
    half = zoom * np.array([box.width, box.height]) / 2
    page.mouse.move(*(centre - half))
    page.mouse.down()
    page.mouse.move(*(centre + half))
    page.mouse.up()


def test_mark_train_review_retrain(page, tmp_path):
    frames, truth = ft.simulate(40, snr=17, seed=8)
    ft.write_stack(frames, tmp_path / "night.tif")
    succeed(tmp_path, "mark night.tif --frames 10:20")
    visit(page, tmp_path / "mark.html")
    page.fill("#label", HOSTILE)
    marked = truth.query("10 <= frame < 20 and 8 < x < 120 and 8 < y < 120")
    for frame in range(10, 20):
        expect(page.locator("#place")).to_have_text(f"night.tif frame {frame}")
        for box in marked[marked.frame == frame].itertuples():
            drag(page, box, 128)
        page.keyboard.press("ArrowRight")
    examples = download(page, tmp_path / "examples.csv")
    columns = ["frame", "x", "y", "width", "height"]
    assert_allclose(examples[columns], marked[columns], atol=0.3)
    assert "\"'=</script>" in (tmp_path / "examples.csv").read_text()

    succeed(tmp_path, "train night.tif examples.csv -o first.json")
    succeed(tmp_path, "detect first.json night.tif --top 6 -o found.csv --report found.html")
    visit(page, tmp_path / "found.html")
    expect(page.locator(".crop p").first).to_contain_text(HOSTILE)
    for key in ["a"] * 20 + ["End"] + ["r", "ArrowLeft"] + ["r", "ArrowLeft", "ArrowLeft"] * 4:
        page.keyboard.press(key)
    reviewed = download(page, tmp_path / "reviewed.csv")
    assert list(reviewed.reject) == [False] * 20 + [True] * 5
    assert set(reviewed.label) == {HOSTILE}
    ranked = ft.read_boxes(tmp_path / "found.csv").sort_values("score", ascending=False)
    assert_allclose(reviewed[columns][:20], ranked[columns][:20], atol=2e-3)

    joined = (tmp_path / "examples.csv").read_text() + (tmp_path / "reviewed.csv").read_text()
    (tmp_path / "both.csv").write_text(joined)
    succeed(tmp_path, "train night.tif both.csv -o second.json")
    found = ft.load(tmp_path / "second.json").detect(frames)
    assert ft.evaluate(found, truth).average_precision > 0.8


def test_zoom_contrast_and_deleting(page, tmp_path):
    ramp = np.tile(np.arange(8000, 8064, dtype=np.uint16), (64, 1))
    ft.write_marking_page({HOSTILE: [ramp]}, tmp_path / "mark.html")
    visit(page, tmp_path / "mark.html")
    assert page.title() == f"Mark {HOSTILE}"
    middle = "v => v.getContext('2d').getImageData(v.width / 2, v.height / 2, 1, 1).data[0]"
    assert page.locator("#view").evaluate(middle) == pytest.approx(128, abs=5)
    page.fill("#white", "0.5")
    assert page.locator("#view").evaluate(middle) > 245

    boxes = pd.DataFrame({"x": [23.5, 40], "y": [25.5, 30], "width": 8, "height": 6})
    page.keyboard.press("+")
    for box in boxes.itertuples():
        drag(page, box, 64, 1.25)
    page.keyboard.press("u")
    drag(page, boxes.iloc[1], 64, 1.25)
    drag(page, boxes.assign(width=0, height=0).iloc[1], 64, 1.25)  # A click marks nothing.
    page.keyboard.press("Delete")
    examples = download(page, tmp_path / "examples.csv")
    assert_allclose(examples[boxes.columns], boxes[:1], atol=0.1)
    assert list(examples.file) == [HOSTILE]


def test_an_hour_s_report_stays_small_and_counts_everything(page, tmp_path):
    random, rows = np.random.default_rng(0), 300_000
    frames = np.broadcast_to(random.integers(0, 255, (64, 64), np.uint8), (108_000, 64, 64))
    found = pd.DataFrame(random.uniform(0, 63, (rows, 3)), columns=["x", "y", "score"])
    found = found.assign(frame=random.integers(0, len(frames), rows), width=8, height=8)
    ft.write_report(found, ft.read(frames, rate=30), tmp_path / "a.html")
    assert (tmp_path / "a.html").stat().st_size < 3e6
    visit(page, tmp_path / "a.html")
    expect(page.locator("#status")).to_contain_text("300000 detections")
    page.fill("#threshold", "90")
    expect(page.locator("#status")).to_contain_text("30001 detections")
    expect(page.locator(".crop:visible")).to_have_count(100)
    counts = page.evaluate("JSON.parse(document.getElementById('data').textContent).counts")
    assert max(counts[90]) == found.nlargest(30001, "score").groupby("frame").size().max()


def test_a_report_of_nothing_says_so(page, detector, tmp_path):
    frames = np.random.default_rng(0).normal(100, 2, (3, 64, 64))
    ft.write_report(detector.detect(frames)[:0], frames, tmp_path / "a.html")
    visit(page, tmp_path / "a.html")
    page.keyboard.press("a")
    expect(page.locator("#status")).to_have_text("0 detections, 0 accepted, 0 rejected")

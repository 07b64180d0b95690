import os
import signal
import subprocess
import time

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from PIL import Image
from user import FAINTLY, as_bytes, cut_short, run, succeed, write_video

import faintly as ft


@pytest.fixture
def folder(tmp_path, detector):
    detector.save(tmp_path / "model.json")
    for seed in (1, 2, 10):
        write_video(tmp_path / f"n{seed}.mkv", as_bytes(ft.simulate(40, snr=18, seed=seed).frames))
    return tmp_path


def test_side_by_side_gives_what_one_after_another_gives(folder, detector):
    found, errors = ft.detect_many(detector, folder / "*.mkv", threads=3)
    assert errors == []
    assert list(found.file.unique()) == ["n1.mkv", "n2.mkv", "n10.mkv"]
    assert_frame_equal(found, detector.detect(folder / "*.mkv"))


def test_bad_files_are_named_and_the_rest_is_searched(folder):
    cut_short(folder / "n2.mkv", 0.5)
    (folder / "n0.mkv").write_text("the card was full")
    result = run(folder, "detect model.json n0.mkv n1.mkv n2.mkv n3.mkv n10.mkv -o found.csv")
    assert result.returncode == 1
    assert "n0.mkv is not a video" in result.stderr
    assert "n3.mkv: No such file" in result.stderr
    last = ft.read_boxes(folder / "found.csv").groupby("file").frame.max()
    assert last["n1.mkv"] == last["n10.mkv"] == 39
    assert f"n2.mkv is cut short at frame {last['n2.mkv'] + 1}" in result.stderr


def test_a_bad_image_costs_only_its_own_frame(tmp_path, detector):
    for index, frame in enumerate(as_bytes(ft.simulate(12, snr=24).frames)):
        Image.fromarray(frame).save(tmp_path / f"{index}.png")
    cut_short(tmp_path / "5.png", 0.5)
    found, (error,) = ft.detect_many(detector, tmp_path, top=1)
    assert "5.png cannot be read" in error
    assert list(found.frame) == [index for index in range(12) if index != 5]
    assert list(found.file) == [f"{index}.png" for index in found.frame]


def test_a_rerun_skips_only_what_is_finished_and_unchanged(folder):
    command = "detect model.json *.mkv -o found.csv"
    assert "Skipped" not in succeed(folder, command).stderr
    first = (folder / "found.csv").read_text()
    assert "in 3 of the recordings" in succeed(folder, command).stderr
    os.utime(folder / "n2.mkv")
    assert "in 2 of the recordings" in succeed(folder, command).stderr
    assert (folder / "found.csv").read_text() == first
    assert "Skipped" not in succeed(folder, command + " --top 1").stderr


def test_a_run_that_reads_nothing_leaves_the_older_table(folder):
    (folder / "found.csv").write_text("older")
    assert run(folder, "detect model.json a.mkv b.mkv -o found.csv").returncode == 1
    assert (folder / "found.csv").read_text() == "older"


@pytest.mark.parametrize(
    ("stop", "older", "kept"),
    [
        (signal.SIGINT, False, "found.csv"),
        (signal.SIGINT, True, "found.partial.csv"),
        (signal.SIGKILL, True, "found.partial.csv"),
    ],
)
def test_stopping_keeps_the_rows_so_far_and_any_older_table(folder, stop, older, kept):
    # A sparse file: a few frames with objects, and then hours of black.
    frames = np.lib.format.open_memmap(folder / "long.npy", "w+", np.uint8, (500_000, 128, 128))
    frames[:200] = as_bytes(ft.simulate(200, snr=18).frames)
    frames.flush()
    if older:
        (folder / "found.csv").write_text("older")
    partial = folder / "found.partial.csv"
    with subprocess.Popen(
        [*FAINTLY, "detect", "model.json", "long.npy", "-o", "found.csv"],
        cwd=folder,
        # A shell's background job would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (partial.exists() and partial.read_text().count("\n") > 10):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    if stop == signal.SIGKILL:  # The system may end a write midway.
        partial.write_text(partial.read_text().rpartition("\n")[0])
    assert len(ft.read_boxes(folder / kept)) >= 10
    assert not older or (folder / "found.csv").read_text() == "older"

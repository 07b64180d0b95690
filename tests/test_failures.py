"""What is left after damage, a full disk or a slip in a file's name."""

import contextlib
import os
import pickle
import resource
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from kept_models import kept_frames
from pandas.testing import assert_frame_equal
from PIL import Image
from user import call, cut_short, write_video

import faintly as ft

MODEL = Path(__file__).parent / "models/video.v1.json"
FRAMES, TRUTH = kept_frames("video")


@pytest.fixture
def folder(tmp_path):
    shutil.copy(MODEL, tmp_path / "model.json")
    ft.write_stack(FRAMES, tmp_path / "night.tif")
    ft.write_boxes(TRUTH.assign(score=np.arange(60) / 7), tmp_path / "boxes.csv")
    ft.write_boxes(TRUTH, tmp_path / "labels", tmp_path / "night.tif", format="yolo")
    (tmp_path / "shapes").mkdir()
    disc = np.hypot(*np.mgrid[-99:99, -99:99]) < 20
    Image.fromarray(255 * disc.astype("u1")).save(tmp_path / "shapes/disc.tif")
    (tmp_path / "link.csv").symlink_to("boxes.csv")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextlib.contextmanager
def room_for(size):
    """Writing past so many bytes of a file fails, as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_detect_keeps_the_rows_before_a_video_s_damage(tmp_path):
    write_video(tmp_path / "a.mkv", FRAMES)
    cut_short(tmp_path / "a.mkv", 0.6)
    with pytest.raises(ValueError, match=r"a\.mkv is cut short at frame 17") as caught:
        ft.load(MODEL).detect(tmp_path / "a.mkv")
    found, expected = (
        pickle.loads(pickle.dumps(caught.value)).found,
        ft.load(MODEL).detect(FRAMES[:17]),
    )
    assert len(expected) == 34
    assert_frame_equal(found.drop(columns=["time", "file"]), expected)


@pytest.mark.parametrize("cause", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize("count", [0, 20])
def test_detect_keeps_the_rows_before_a_camera_fails(cause, count):
    def camera():
        yield from FRAMES[:count]
        raise cause

    with pytest.raises(cause, match=f"frame {count}" if count else None) as caught:
        ft.load(MODEL).detect(camera(), stills=True)
    assert list(caught.value.found.frame) == list(TRUTH.frame[: 2 * count])


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("train --outlines shapes -o", "older.json"),
        ("detect model.json night.tif -o", "older.csv"),
        ("detect model.json night.tif -o", "older.json"),
        ("detect model.json night.tif --video", "older.mp4"),
        ("convert boxes.csv -o", "older.txt"),
        ("evaluate boxes.csv boxes.csv --curve", "older.csv"),
        ("summarise boxes.csv --counts", "older.csv"),
        ("mark night.tif -o", "older.html"),
        ("report boxes.csv night.tif -o", "older.html"),
        ("simulate --frames 2 -o", "older.tif"),
    ],
)
def test_a_full_disk_leaves_older_files_whole(folder, capsys, command, output):
    (folder / output).write_text("older")
    before = contents(folder)
    with room_for(100):
        status = call(folder, f"{command} {output}")
    assert status == 1
    assert "error: older." in capsys.readouterr().err
    after = contents(folder)
    after.pop(folder / "older.partial.csv", None)
    assert after == before


def test_a_full_disk_leaves_whole_rows(folder):
    with room_for(1000):
        assert call(folder, "detect model.json night.tif -o a.csv") == 1
    assert (folder / "a.partial.csv").read_text().endswith(",night.tif\n")


@pytest.mark.parametrize(
    "command",
    [
        "train night.tif boxes.csv -o night.tif",
        "train night.tif boxes.csv -o link.csv",
        "train night.tif labels -o labels/data.yaml",
        "train --outlines shapes -o shapes/disc.tif",
        "detect model.json night.tif -o model.json",
        "detect model.json night.tif --mask shapes/disc.tif --report shapes/disc.tif",
        "convert labels night.tif -o labels/night_1.txt",
        "evaluate boxes.csv boxes.csv --curve link.csv",
        "compare night.tif boxes.csv -o boxes.csv",
        "summarise boxes.csv --counts link.csv",
        "mark shapes -o shapes/disc.tif",
        "report boxes.csv night.tif -o link.csv",
        "simulate --background shapes -o shapes/disc.tif",
        "simulate --outlines shapes -o shapes/disc.tif",
    ],
)
def test_no_command_overwrites_its_input(folder, capsys, command):
    before = contents(folder)
    assert call(folder, command) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert contents(folder) == before


@pytest.mark.parametrize(
    "command", ["train --outlines shapes", "detect model.json night.tif", "convert night.csv"]
)
def test_a_replaced_file_keeps_its_link_and_stays_private(folder, command):
    shutil.copy(folder / "boxes.csv", folder / "night.csv")
    (folder / "boxes.csv").write_text("older")
    (folder / "boxes.csv").chmod(0o600)
    assert call(folder, f"{command} -o link.csv") == 0
    assert (folder / "boxes.csv").read_text() != "older"
    assert stat.S_IMODE((folder / "boxes.csv").stat().st_mode) == 0o600


def test_a_model_goes_through_a_pipe_and_does_not_replace_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        ft.load(MODEL.with_name("outlines.v1.json")).save(tmp_path / "pipe")
        assert "faintly-model" in pipe.read()


def test_python_may_exit_while_a_daemon_thread_is_in_the_core():
    script = f"""
import itertools, threading, numpy as np, faintly as ft
frames = itertools.cycle(np.random.default_rng(0).random((9, 99, 99)))
results, started = ft.load({str(MODEL)!r}).stream(frames), threading.Event()
threading.Thread(target=lambda: [started.set() for _ in results], daemon=True).start()
started.wait()
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0

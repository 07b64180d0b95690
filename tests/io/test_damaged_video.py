"""Damage gives the right frames and then an error, wherever in the file it lies."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from user import cut_short, write_video

import faintly as ft

FRAMES = np.random.default_rng(0).integers(0, 255, (100, 32, 32), np.uint8)
REORDERED = {"x264-params": "bframes=3:b-adapt=0:scenecut=0"}
WITH_LENGTH = [("a.mp4", "h264"), ("a.mkv", "h264"), ("a.avi", "mpeg4"), ("a.mkv", "ffv1")]


def written(path, codec):
    index_first = {"movflags": "faststart"} if path.suffix == ".mp4" else {}
    write_video(
        path, FRAMES, codec, "yuv420p", None, REORDERED if codec == "h264" else {}, **index_first
    )
    return path.read_bytes(), list(ft.read(path))


def frames_before_the_error(path):
    kept = []
    with pytest.raises(ValueError, match=r"at frame \d+") as caught:
        kept.extend(ft.read(path))
    assert str(caught.value).endswith(f"frame {len(kept)}")
    return kept


@pytest.mark.parametrize(("name", "codec"), WITH_LENGTH)
def test_a_cut_gives_the_frames_before_it(tmp_path, name, codec):
    content, whole = written(tmp_path / name, codec)
    for share in np.linspace(0.3, 0.96, 23):
        (tmp_path / name).write_bytes(content)
        cut_short(tmp_path / name, share)
        kept = frames_before_the_error(tmp_path / name)
        assert -15 < len(kept) - 100 * share < 10
        assert_array_equal(kept, whole[: len(kept)])


@pytest.mark.parametrize(("name", "codec"), [*WITH_LENGTH, ("a.ts", "h264")])
def test_a_hole_gives_the_frames_before_it(tmp_path, name, codec):
    content, whole = written(tmp_path / name, codec)
    middle = len(content) // 2
    (tmp_path / name).write_bytes(content[:middle] + bytes(5000) + content[middle + 5000 :])
    kept = frames_before_the_error(tmp_path / name)
    assert 30 < len(kept) < 70
    # The packet in which the hole begins may still decode, and some frames are shown before it.
    assert_array_equal(kept[:-4], whole[: len(kept) - 4])


def test_frames_that_the_decoder_drops_give_an_error(tmp_path):
    path = tmp_path / "a.h264"
    content, _ = written(path, "h264")
    units = content.split(b"\0\0\1")
    keyframes = [index for index, unit in enumerate(units) if unit[:1] == b"\x65"]
    del units[keyframes[2]]
    path.write_bytes(b"\0\0\1".join(units))
    assert len(frames_before_the_error(path)) < 99


def test_two_whole_transport_streams_may_be_joined(tmp_path):
    content, whole = written(tmp_path / "a.ts", "h264")
    (tmp_path / "a.ts").write_bytes(2 * content)
    assert_array_equal(list(ft.read(tmp_path / "a.ts")), 2 * whole)


def test_an_unknown_codec_is_named(tmp_path):
    content, _ = written(tmp_path / "a.avi", "mpeg4")
    (tmp_path / "a.avi").write_bytes(content.replace(b"FMP4", b"ZZZZ"))
    with pytest.raises(ValueError, match=r"a\.avi is in a codec"):
        list(ft.read(tmp_path / "a.avi"))


@pytest.mark.parametrize(("name", "length"), [("a.mkv", 100), ("a.h264", 0)])
def test_a_file_that_stops_before_its_first_frame_is_refused(tmp_path, name, length):
    content, _ = written(tmp_path / name, "h264")
    (tmp_path / name).write_bytes(content[:length])
    with pytest.raises(ValueError, match=r"never finished|no video"):
        list(ft.read(tmp_path / name))

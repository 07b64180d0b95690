"""Pixel formats, keyframes and time stamps, as cameras write them."""

from fractions import Fraction
from itertools import dropwhile

import av
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import faintly as ft

GROUND = np.random.default_rng(0).integers(0, 255, (64, 140), np.uint8)
OPEN_GROUPS = {"x264-params": "open-gop=1:keyint=12:bframes=3:b-adapt=0:scenecut=0"}


def encode(path, frames, codec, options=None):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, 25, options)
        stream.cctx.width, stream.cctx.height = frames[0].width, frames[0].height
        stream.cctx.pix_fmt = frames[0].format.name
        for frame in [*frames, None]:
            container.mux(stream.encode(frame))


def copy_packets(source, packets, target):
    stream = target.add_stream_from_template(source.streams.video[0])
    for packet in packets:
        packet.stream = stream
        target.mux(packet)


def pan(stamps=range(50)):
    frames = []
    for shift, stamp in enumerate(stamps):
        frame = av.VideoFrame.from_ndarray(GROUND[:, shift : shift + 64], format="gray")
        frames.append(frame.reformat(format="yuv420p"))
        frames[-1].pts = stamp
    return frames


def filled(pixel_format, *planes):
    frame = av.VideoFrame(32, len(planes[0]), pixel_format)
    for plane, values in zip(frame.planes, planes, strict=True):
        rows = np.frombuffer(plane, values.dtype).reshape(len(values), -1)
        rows[:, : values.shape[1]] = values
    return frame


@pytest.mark.parametrize(("pixel_format", "first"), [("yuyv422", 0), ("uyvy422", 1), ("ya8", 0)])
def test_packed_brightness_is_neither_stretched_nor_clipped(tmp_path, pixel_format, first):
    brightness = np.arange(256, dtype="u1").reshape(8, 32)
    packed = np.full((8, 64), 90, "u1")
    packed[:, first::2] = brightness
    encode(tmp_path / "a.nut", [filled(pixel_format, packed)], "rawvideo")
    assert_array_equal(ft.read(tmp_path / "a.nut")[0], brightness)


def test_deep_colour_keeps_its_values(tmp_path):
    red, green, blue = np.random.default_rng(0).integers(0, 4096, (3, 8, 32), np.uint16)
    encode(tmp_path / "a.mkv", [filled("gbrp12le", green, blue, red)], "ffv1")
    assert_array_equal(ft.read(tmp_path / "a.mkv", channel="all")[0], np.dstack([red, green, blue]))


def test_a_16_bit_mosaic_keeps_its_depth(tmp_path):
    encode(tmp_path / "a.nut", [filled("bayer_rggb16le", np.full((8, 32), 7710, "u2"))], "rawvideo")
    assert_allclose(ft.read(tmp_path / "a.nut")[0], 7710, atol=1)


@pytest.mark.parametrize(
    ("name", "codec", "options", "stamps"),
    [
        ("a.mp4", "libx265", {"x265-params": "keyint=12:log-level=0:pools=1"}, range(50)),
        ("a.mov", "mpeg2video", {"g": "12", "bf": "2"}, range(50)),
        ("a.mp4", "mpeg4", {"g": "12", "bf": "2"}, range(50)),
        ("a.mkv", "libx264", OPEN_GROUPS, [time + time**2 // 9 for time in range(50)]),
        ("a.mp4", "libx264", OPEN_GROUPS, range(-7, 43)),
        ("a.mp4", "libx264", {"x264-params": "intra-refresh=1:keyint=12"}, range(50)),
    ],
)
def test_seeking_is_exact_where_keyframes_do_not_stand_alone(
    tmp_path, name, codec, options, stamps
):
    encode(tmp_path / name, pan(stamps), codec, options)
    video = ft.read(tmp_path / name)
    every = list(video)
    assert len(every) == len(video) == sum(stamp >= 0 for stamp in stamps)
    for index in reversed(range(len(video))):
        assert_array_equal(video[index], every[index])
    assert_array_equal(list(video[23:]), every[23:])


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("b.ts", "libx264", {"x264-params": "keyint=12:scenecut=0"}),
        ("b.mkv", "libx264", {"x264-params": "keyint=12:scenecut=0"}),
        ("b.ts", "mpeg2video", {"g": "12", "bf": "2", "sc_threshold": "1000000000"}),
    ],
)
def test_a_recording_begun_between_keyframes_starts_at_the_first(tmp_path, name, codec, options):
    encode(tmp_path / "a.ts", pan(), codec, options)
    with av.open(tmp_path / "a.ts") as whole, av.open(tmp_path / name, "w") as late:
        copy_packets(whole, list(whole.demux())[5:-1], late)
    video = ft.read(tmp_path / name)
    assert len(video) == 38
    assert_array_equal(list(video), list(ft.read(tmp_path / "a.ts"))[12:])


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.avi"])
def test_tags_need_not_be_utf_8(tmp_path, name):
    with av.open(tmp_path / name, "w") as container:
        stream = container.add_stream("mpeg4", 25, width=64, height=64)
        container.metadata["title"] = stream.metadata["title"] = "foret"
        for frame in [*pan(), None]:
            container.mux(stream.encode(frame))
    clean, content = list(ft.read(tmp_path / name)), (tmp_path / name).read_bytes()
    assert b"foret" in content
    (tmp_path / name).write_bytes(content.replace(b"foret", "forêt".encode("latin-1")))
    assert_array_equal(list(ft.read(tmp_path / name)), clean)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirror", [False, True])
def test_a_video_is_turned_and_mirrored_as_a_player_shows_it(tmp_path, quarters, mirror):
    with av.open(tmp_path / "a.mov", "w") as container:
        stream = container.add_stream("png", 25, width=140, height=64, pix_fmt="gray")
        stream.set_display_rotation(90 * quarters, hflip=mirror)  # Anticlockwise, then mirrored.
        container.mux(stream.encode(av.VideoFrame.from_ndarray(GROUND, format="gray")))
        container.mux(stream.encode())
    shown = np.rot90(GROUND, quarters)
    assert_array_equal(ft.read(tmp_path / "a.mov")[0], np.fliplr(shown) if mirror else shown)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.h264", "h264", 12.5),
        ("a.m4v", "mpeg4", 12.5),
        ("a.ts", "mpeg4", 12.5),
        ("a.avi", "h264", 12.5),
        ("a.mjpeg", "mjpeg", None),
    ],
)
def test_the_rate_is_the_recording_s_own_or_unknown(tmp_path, name, codec, rate):
    with av.open(tmp_path / name, "w", "m4v" if name == "a.m4v" else None) as container:
        stream = container.add_stream(codec, Fraction(25, 2), width=64, height=64)
        stream.cctx.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for frame in [*pan(), None]:
            container.mux(stream.encode(frame))
    video = ft.read(tmp_path / name)
    assert video.rate == pytest.approx(rate)
    assert_allclose(video.time_of(49), 3.92 if rate else np.nan)


@pytest.mark.parametrize("codec", ["h264", "mpeg4"])
def test_an_avi_file_with_far_more_ticks_than_frames_is_whole(tmp_path, codec):
    stamps = [40 * index + 2000 * (index > 30) for index in range(50)]
    with av.open(tmp_path / "a.avi", "w") as container:
        stream = container.add_stream(codec, 1000, {"bf": "0"}, width=64, height=64)
        for frame in [*pan(stamps), None]:
            for packet in stream.encode(frame):
                packet.duration = 40
                container.mux(packet)
    video = ft.read(tmp_path / "a.avi")
    assert len(list(video)) == 50
    assert_allclose([video.time_of(index) for index in range(50)], np.divide(stamps, 1000))


def split_at_a_keyframe(folder, codec, options):
    encode(folder / "a.ts", pan(), codec, options)
    with av.open(folder / "a.ts") as whole, av.open(folder / "b.ts", "w") as part:
        packets = list(whole.demux())[1:-1]
        copy_packets(whole, dropwhile(lambda each: not each.is_keyframe, packets), part)
    return folder / "b.ts"


@pytest.mark.parametrize(
    ("codec", "options"), [("libx264", OPEN_GROUPS), ("mpeg2video", {"bf": "2"})]
)
def test_frames_that_need_one_from_before_the_recording_are_left_out(tmp_path, codec, options):
    video = ft.read(split_at_a_keyframe(tmp_path, codec, options))
    assert len(video) == 38
    assert_array_equal(list(video), list(ft.read(tmp_path / "a.ts"))[12:])


def test_frames_shown_before_the_keyframe_of_a_closed_group_are_kept(tmp_path):
    path = split_at_a_keyframe(tmp_path, "mpeg2video", {"bf": "2"})
    content = bytearray(path.read_bytes())
    content[content.index(b"\0\0\1\xb8") + 7] |= 0x40  # The first group's header says closed.
    path.write_bytes(content)
    assert len(ft.read(path)) == len(list(ft.read(path))) == 40


def test_transport_streams_split_between_keyframes_may_be_joined(tmp_path):
    encode(tmp_path / "a.ts", pan(), "libx264")
    with av.open(tmp_path / "a.ts") as whole, (tmp_path / "b.ts").open("wb") as joined:
        packets = list(whole.demux())[:-1]
        for packet in packets:  # No time stamp may be negative.
            packet.pts, packet.dts = packet.pts + 9000, packet.dts + 9000
        for some in (packets[:17], packets[17:]):
            with av.open(joined, "w", "mpegts", {"avoid_negative_ts": "disabled"}) as part:
                copy_packets(whole, some, part)
    assert_array_equal(list(ft.read(tmp_path / "b.ts")), list(ft.read(tmp_path / "a.ts")))

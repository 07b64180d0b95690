import dask.array as da
import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from user import write_video

import faintly as ft

COUNTS = np.random.default_rng(0).integers(7700, 7741, (3, 18, 22)).astype(np.uint16)


@pytest.mark.parametrize(
    ("pixel_format", "frames"),
    [
        ("gray16le", COUNTS),
        ("gray12le", COUNTS - 4000),
        ("yuv420p10le", COUNTS - 7690),
        ("yuv420p", (6 * (COUNTS - 7700)).astype("u1")),
    ],
)
def test_video_keeps_its_values(tmp_path, pixel_format, frames):
    write_video(tmp_path / "a.mkv", frames, "ffv1", pixel_format)
    assert_array_equal(list(ft.read(tmp_path / "a.mkv")), frames)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "h264"), ("a.mkv", "h264"), ("a.avi", "mpeg4")]
)
def test_any_frame_of_a_video_is_the_one_that_iteration_gives(tmp_path, name, codec):
    frames = np.random.default_rng(0).integers(0, 255, (32, 332), np.uint8)
    write_video(
        tmp_path / name, np.stack([frames[:, t : t + 32] for t in range(300)]), codec, "yuv420p"
    )
    video = ft.read(tmp_path / name)
    every = list(video)
    assert len(video) == len(every) == 300
    for index in (250, 3, 4, 170, -1, 0, 21):
        assert_array_equal(video[index], every[index])
    assert_array_equal(list(video[200:260:7]), every[200:260:7])


@pytest.mark.parametrize(
    "options", [{}, {"byteorder": ">"}, {"compression": "lzw"}, {"imagej": True}]
)
def test_a_tiff_stack_keeps_its_values(tmp_path, options):
    frames = np.concatenate([COUNTS, COUNTS + 1])
    axes = {"metadata": {"axes": "TYX"}} if "imagej" in options else {}
    tifffile.imwrite(tmp_path / "a.tif", frames, **options, **axes)
    assert_array_equal(list(ft.read(tmp_path / "a.tif")), frames)


def test_a_stack_written_page_by_page_is_whole(tmp_path):
    for frame in COUNTS:
        tifffile.imwrite(tmp_path / "a.tif", frame, append=True)
    assert_array_equal(list(ft.read(tmp_path / "a.tif")), COUNTS)


@pytest.mark.parametrize("suffix", ["png", "TIF"])
def test_a_folder_is_read_in_natural_order(tmp_path, suffix):
    names = [f"f{number}.{suffix}" for number in (1, 2, 10)]
    for name, frame in zip(names, COUNTS, strict=True):
        Image.fromarray(frame).save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("stray")
    (tmp_path / f"._f1.{suffix}").write_text("stray")
    for frames in (ft.read(tmp_path), ft.read(tmp_path / "f*")):
        assert_array_equal(list(frames), COUNTS)
        assert [frames.file_of(index) for index in range(3)] == names


def test_deep_colour_keeps_its_depth(tmp_path):
    colour = np.moveaxis(COUNTS, 0, -1).copy()
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(colour))
    assert_allclose(ft.read(tmp_path / "a.png")[0], colour @ [0.299, 0.587, 0.114], rtol=1e-6)


@pytest.mark.parametrize("name", ["a.mp4", "a.png", "a.tif", "a.txt"])
def test_a_file_that_is_not_what_it_says_is_named(tmp_path, name):
    (tmp_path / name).write_text("no pictures here\n" * 100)
    with pytest.raises(ValueError, match=name):
        list(ft.read(tmp_path / name))


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        ft.read(tmp_path / "a.mp4")
    with pytest.raises(ValueError, match="no images"):
        ft.read(tmp_path)


def test_a_jpeg_is_upright(tmp_path):
    upright = np.kron([[0, 255, 0], [0, 0, 0]], np.ones((16, 16))).astype("u1")
    tags = Image.Exif()
    tags[0x0112] = 6
    Image.fromarray(np.rot90(upright)).save(tmp_path / "a.jpg", exif=tags)
    assert_allclose(ft.read(tmp_path / "a.jpg")[0], upright, atol=3)


def test_times_follow_a_changing_frame_rate(tmp_path):
    write_video(tmp_path / "a.mkv", COUNTS, "ffv1", "gray16le", stamps=[0, 1, 50])
    video = ft.read(tmp_path / "a.mkv")
    assert_allclose([video.time_of(1), video[1:].time_of(1)], [0.04, 2])
    assert ft.read(tmp_path / "a.mkv", rate=4).time_of(2) == 0.5


def test_files_and_folders_stay_separate_recordings(tmp_path):
    for folder in ("site10", "site2"):
        (tmp_path / folder).mkdir()
        for index, frame in enumerate(COUNTS):
            Image.fromarray(frame).save(tmp_path / folder / f"{index}.png")
    frames = ft.read(tmp_path / "site*/*.png")
    assert [(each.name, len(each)) for each in frames.recordings] == [("site2", 3), ("site10", 3)]
    assert frames.file_of(4) == "site10/1.png"


def test_arrays_in_memory_on_disk_and_in_dask(tmp_path):
    frames = np.concatenate([COUNTS, COUNTS + 1, COUNTS + 2])
    np.save(tmp_path / "a.npy", frames)
    mapped = np.load(tmp_path / "a.npy", mmap_mode="r")
    for source in (frames, mapped, tmp_path / "a.npy", da.from_array(frames, (4, 9, 9))):
        assert_array_equal(list(ft.read(source)), frames)
        assert_array_equal(list(ft.read(source)[2:7]), frames[2:7])
        assert_array_equal(list(ft.read(source)[::-2]), frames[::-2])

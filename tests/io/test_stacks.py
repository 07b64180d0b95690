from functools import partial

import numpy as np
import pytest
import tifffile
from astropy.io import fits
from numpy.testing import assert_array_equal
from PIL import Image
from user import cut_short

import faintly as ft

TZCYX = np.random.default_rng(0).integers(0, 60000, (5, 3, 2, 18, 22)).astype(np.uint16)


@pytest.fixture(
    params=[
        {"imagej": True},
        {"imagej": True, "truncate": True},
        {"ome": True},
        {"ome": True, "bigtiff": True, "compression": "zlib"},
    ]
)
def hyperstack(request, tmp_path):
    metadata = {"axes": "TZCYX", "finterval": 0.5, "TimeIncrement": 0.5}
    tifffile.imwrite(tmp_path / "a.tif", TZCYX, metadata=metadata, **request.param)
    return tmp_path / "a.tif"


def test_a_hyperstack_gives_the_chosen_channel_and_plane(hyperstack):
    assert_array_equal(list(ft.read(hyperstack, channel=1, z=2)), TZCYX[:, 2, 1])
    assert_array_equal(list(ft.read(hyperstack, channel=0, z="max")), TZCYX[:, :, 0].max(1))
    frames = ft.read(hyperstack, channel="all", z="mean")
    assert_array_equal(list(frames), np.moveaxis(TZCYX.mean(1), 1, -1))
    assert frames.time_of(3) == 1.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "T=5, Z=3, C=2, Y=18, X=22.*--channel"),
        ({"channel": 0}, "T=5, Z=3.*--z"),
        ({"channel": 2, "z": 0}, "no channel 2"),
        ({"channel": 0, "z": 3}, "no z-plane 3"),
        ({"channel": 0, "z": "sum"}, "max, mean or min"),
        ({"axes": "TYX"}, "do not fit"),
    ],
)
def test_an_open_choice_is_an_error_that_lists_the_axes(hyperstack, options, message):
    with pytest.raises(ValueError, match=message):
        ft.read(hyperstack, **options)[0]


def test_unnamed_axes_can_be_named(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", TZCYX[:, :, 0], photometric="minisblack")
    with pytest.raises(ValueError, match="time is ambiguous"):
        ft.read(tmp_path / "a.tif")
    assert_array_equal(list(ft.read(tmp_path / "a.tif", axes="ZTYX", z=4)), TZCYX[4, :, 0])


def test_a_colour_stack_gives_the_chosen_colour(tmp_path):
    colour = np.moveaxis(TZCYX[:, :, 0], 1, -1)
    tifffile.imwrite(tmp_path / "a.tif", colour, photometric="rgb")
    assert_array_equal(list(ft.read(tmp_path / "a.tif", channel=1)), colour[..., 1])


@pytest.mark.parametrize("options", [{}, {"imagej": True}, {"compression": "zlib"}, {"ome": True}])
def test_a_stack_that_is_cut_short_is_an_error(tmp_path, options):
    tifffile.imwrite(tmp_path / "a.tif", TZCYX.reshape(-1, 18, 22), **options)
    cut_short(tmp_path / "a.tif", 0.5)
    with pytest.raises(ValueError, match=r"a\.tif"):
        list(ft.read(tmp_path / "a.tif"))


@pytest.mark.parametrize("frames", [TZCYX[0, 0, 0], TZCYX[:, 0, 0].astype(np.int16)])
def test_fits_keeps_its_values_and_row_order(tmp_path, frames):
    fits.writeto(tmp_path / "a.fits", frames)
    assert_array_equal(list(ft.read(tmp_path / "a.fits")), frames.reshape(-1, 18, 22))


def test_an_ome_recording_in_two_files_is_read_once(tmp_path):
    parts = "".join(
        f'<TiffData FirstT="{2 * part}" IFD="0" PlaneCount="2">'
        f'<UUID FileName="{part}.ome.tif">urn:uuid:{part}</UUID></TiffData>'
        for part in range(2)
    )
    frames = TZCYX[:4, 0, 0]
    for part in range(2):
        description = (
            '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" '
            f'UUID="urn:uuid:{part}"><Image ID="Image:0"><Pixels DimensionOrder="XYCZT" '
            'Type="uint16" SizeX="22" SizeY="18" SizeC="1" SizeZ="1" SizeT="4">'
            f"{parts}</Pixels></Image></OME>"
        )
        own = frames[2 * part : 2 * part + 2]
        tifffile.imwrite(tmp_path / f"{part}.ome.tif", own, description=description, metadata=None)
    assert_array_equal(list(ft.read(tmp_path)), frames)


@pytest.mark.parametrize("metadata", [{}, None])
def test_pages_keep_their_order_whatever_their_size_and_compression(tmp_path, metadata):
    frames = [np.full((9 if time < 4 else 7, 8), time, "u2") for time in range(7)]
    save = partial(tifffile.imwrite, tmp_path / "a.tif", append=True, metadata=metadata)
    save(np.zeros((2, 2), "u1"), subfiletype=1)
    for time, frame in enumerate(frames):
        save(frame, compression="zlib" if time % 2 else None)
    save(np.zeros((2, 2), "u1"))
    assert [each.tolist() for each in ft.read(tmp_path / "a.tif")] == [
        each.tolist() for each in frames
    ]


def test_a_last_axis_of_one_is_grey(tmp_path):
    frames = np.arange(5 * 6 * 7, dtype="u2").reshape(5, 6, 7)
    tifffile.imwrite(tmp_path / "a.tif", frames[..., None])
    assert_array_equal(list(ft.read(tmp_path / "a.tif")), frames)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["a.tif", "a.ome.tif", "a.npy", "a.fits", "a.pgm", "a.bmp"])
def test_a_damaged_header_gives_an_error_that_names_the_file(tmp_path, name):
    path, frame = tmp_path / name, np.eye(9, dtype="u1")
    savers = {".tif": tifffile.imwrite, ".npy": np.save, ".fits": fits.writeto}
    savers.get(path.suffix, lambda path, frame: Image.fromarray(frame).save(path))(path, frame)
    whole, messages = path.read_bytes(), []
    for place in range(0, min(len(whole), 200), 2):
        path.write_bytes(whole[:place] + b"\0" + whole[place + 1 :])
        try:
            list(ft.read(path))
        except ValueError as error:
            messages.append(str(error))
    assert messages
    assert all(name in message for message in messages)

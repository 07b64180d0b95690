import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from typer.testing import CliRunner

import faintly as ft
from faintly.cli import app


def test_every_form_of_a_mask_gives_one_polygon(ell, tmp_path):
    mask = np.pad(ell, 3)
    flawed = mask.copy()
    flawed[0, 0], flawed[10, 6] = True, False
    Image.fromarray(~mask).save(tmp_path / "dark.gif")
    clear = np.zeros((*mask.shape, 4), np.uint8)
    clear[..., 3] = 255 * mask
    Image.fromarray(clear).save(tmp_path / "clear.png")
    forms = [ell, mask, ~mask, 8000 - 3.0 * mask, flawed, *tmp_path.iterdir()]
    for polygon in ft.outline.polygons(dict(enumerate(forms))).values():
        assert_array_equal(polygon, ft.outline.polygons(ell)["object"])
    assert np.ptp(ft.outline.polygons(ell, size=60)["object"], axis=0).tolist() == [60, 50]


@pytest.mark.parametrize(
    ("shape", "problem"),
    [
        (np.zeros((9, 9)), "is empty"),
        (np.zeros((0, 0)), "is empty"),
        (np.eye(20), "has no area"),
        (np.pad(np.kron([[1, 0, 1]], np.ones((6, 6))), 2), "is in 2 pieces"),
        ([(0, 0), (10, 10), (20, 20)], "has no area"),
        ([(0, 0), (30, 20), (30, 0), (0, 10)], "crosses itself"),
        ([(0, 0), (10, 10), (30, 30), (30, -10), (10, 10), (0, 20)], "crosses itself"),
        ([(0, 0), (9, np.nan), (9, 9)], "not a finite number"),
        ([(0, 0), (1, 0), (1, 1)], "must cover at least"),
        ([(0, 0), (9000, 0), (0, 9000)], "over the limit"),
    ],
)
def test_a_bad_shape_is_named(shapes, shape, problem):
    with pytest.raises(ValueError, match=f"'boar'.*{problem}"):
        ft.from_outlines({**shapes, "boar": shape})


def test_a_shape_larger_than_the_frame_is_named(shapes):
    with pytest.raises(ValueError, match="'arrow' is 46x36, larger than the frame, 45x50"):
        ft.from_outlines(shapes).detect(np.zeros((50, 45)))
    with pytest.raises(ValueError, match="'arrow'"):
        ft.outline.score_maps(np.zeros((50, 42)), shapes)


@pytest.mark.parametrize("options", [{"size": 0}, {"angles": (9, 1)}, {"scales": 0}, {"speed": -1}])
def test_bad_options_are_named(shapes, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ft.from_outlines(shapes, **options)


def test_too_many_poses_are_refused(shapes):
    with pytest.raises(ValueError, match="narrow the angles or the scales"):
        ft.from_outlines(shapes, angles=(0, 360), scales=(1, 20))


def test_the_shell_goes_from_a_folder_of_outlines_to_a_score(shapes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shapes").mkdir()
    for name, polygon in shapes.items():
        np.savetxt(f"shapes/{name}.csv", polygon, delimiter=",", header="x,y", comments="")
    for command in (
        "simulate -o scenes.tif --outlines shapes --size 50 --frames 2 --objects 5",
        "train --outlines shapes --size 50 --angles -3 3 --mirror -o model.json",
        "detect model.json scenes.tif --stills -o found.csv",
        "evaluate found.csv scenes.csv --any-label --curve curve.csv",
    ):
        result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert "recognition             1.000" in result.stdout
    assert "cov_xx" in ft.read_boxes("found.csv")
    assert "false_alarms_per_frame" in (tmp_path / "curve.csv").read_text()


def test_vertices_as_a_spreadsheet_saves_them(tmp_path):
    (tmp_path / "a.csv").write_text('Wedge\n"y";"x";note\n0;0;\n1,5;20;tip\n19;2;\n', "utf-16")
    assert ft.outline.polygons(tmp_path / "a.csv")["a"].tolist() == [[0, 0], [20, 1.5], [2, 19]]

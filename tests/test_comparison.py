import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import faintly as ft
from faintly.cli import app


@pytest.fixture(scope="module")
def scene():
    frames, truth = ft.simulate(12, snr=24, seed=3)
    return frames, truth


def test_a_design_beats_a_blind_rival_and_is_drawn(scene, tmp_path):
    def blind(_chips, _false_chips):
        return lambda frame: np.random.default_rng(0).standard_normal(frame.shape)

    comparison = ft.compare(*scene, ["mach", "rqqcf"], rivals={"blind": {"": blind}})
    precision = comparison.table.set_index("design").average_precision
    assert precision.index[-1] == "blind"
    assert precision["mach"] > 0.7 > 0.1 > precision["blind"]
    comparison.save_figure(tmp_path / "figure.png")
    with Image.open(tmp_path / "figure.png") as picture:
        assert np.asarray(picture).std() > 0


def test_the_scored_frames_take_no_part_in_the_design(scene):
    frames, truth = scene
    spoiled = np.concatenate([frames[:6], frames[6:, ::-1]])
    first, second = (ft.compare(x, truth, ["otsdf"]).entries["otsdf"] for x in (frames, spoiled))
    assert first.settings == second.settings
    assert np.array_equal(first.filter.weights, second.filter.weights)
    assert first.evaluation.average_precision > second.evaluation.average_precision


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"designs": ["mice"]}, "no design 'mice'"),
        ({"label": "yeti"}, "no 'yeti'"),
        ({"split": ([0, 1], [2], [1, 3])}, "split twice"),
    ],
)
def test_bad_options_name_their_cause(scene, options, cause):
    with pytest.raises(ValueError, match=cause):
        ft.compare(*scene, **options)


def test_the_command_prints_a_table_and_writes_a_figure(scene, tmp_path):
    paths = [str(tmp_path / name) for name in ("video.tif", "truth.csv", "figure.svg")]
    ft.write_stack(scene[0], paths[0])
    ft.write_boxes(scene[1], paths[1])
    result = CliRunner().invoke(app, ["compare", *paths[:2], "--design", "upcf", "-o", paths[2]])
    assert "standard_error" in result.output
    assert "upcf" in (tmp_path / "figure.svg").read_text()

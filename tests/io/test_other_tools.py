"""Our files and tables, as the tools that own each convention take them."""

import json

import motmetrics
import numpy as np
import pandas as pd
import pytest
import supervision as sv
import trackpy
from numpy.testing import assert_allclose
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import faintly as ft

# trackpy and motmetrics call pandas in ways that it has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword", "ignore:Operation with tuple")

BOX = ["x", "y", "width", "height"]
# The first covers columns 20 to 27 and rows 10 to 17.
BOXES = pd.DataFrame(
    [(0, 23.5, 13.5, 8, 8, "deer", "f0.png"), (2, 40.25, 30, 5, 9, "boar", "f2.png")],
    columns=["frame", *BOX, "label", "file"],
)
EDGES = [[20, 10, 28, 18], [38.25, 26, 43.25, 35]]


@pytest.fixture
def images(tmp_path):
    (tmp_path / "images").mkdir()
    for index in range(3):
        Image.new("L", (64, 48)).save(tmp_path / f"images/f{index}.png")
    return tmp_path / "images"


@pytest.fixture(scope="module")
def run(detector):
    frames, truth = ft.simulate(30, snr=22, objects=3, seed=3)
    return frames, truth, detector.detect(frames)


def check(boxes):
    assert_allclose(boxes[BOX], BOXES[BOX], atol=1e-3)
    assert boxes[["label", "file"]].equals(BOXES[["label", "file"]])


def edges_in(dataset):
    found = [dataset.annotations[path] for path in sorted(dataset.image_paths)]
    labels = [dataset.classes[kind] for each in found for kind in each.class_id]
    assert labels == ["deer", "boar"]
    return np.vstack([each.xyxy for each in found])


def test_yolo_through_supervision(images, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "labels"
    ft.write_boxes(BOXES, ours, images, format="yolo")
    dataset = sv.DetectionDataset.from_yolo(str(images), str(ours), str(ours / "data.yaml"))
    assert_allclose(edges_in(dataset), EDGES, atol=1e-3)
    dataset.as_yolo(None, str(theirs), data_yaml_path=str(tmp_path / "data.yaml"))
    check(ft.read_boxes(theirs))
    with pytest.raises(ValueError, match="new folder"):
        ft.write_boxes(BOXES, theirs, images, format="yolo")


def test_coco_through_supervision(images, tmp_path):
    ft.write_boxes(BOXES, tmp_path / "ours.json", images)
    dataset = sv.DetectionDataset.from_coco(str(images), str(tmp_path / "ours.json"))
    assert_allclose(edges_in(dataset), EDGES, atol=1e-3)
    dataset.as_coco(annotations_path=str(tmp_path / "theirs.json"))
    check(ft.read_boxes(tmp_path / "theirs.json"))


@pytest.mark.parametrize("kind", [int, bool, str])
def test_only_crowds_are_left_out_of_coco(images, tmp_path, kind):
    ft.write_boxes(BOXES, tmp_path / "a.json", images)
    document = json.loads((tmp_path / "a.json").read_text())
    for crowd, mark in enumerate(document["annotations"]):
        mark["iscrowd"] = kind(crowd)
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert_allclose(ft.read_boxes(tmp_path / "a.json").x, BOXES.x[:1])


def test_pycocotools_scores_a_perfect_run_as_perfect(images, tmp_path):
    ft.write_boxes(BOXES, tmp_path / "truth.json", images)
    ft.write_boxes(BOXES.assign(probability=[0.9, 0.6]), tmp_path / "found.json", images)
    truth = COCO(tmp_path / "truth.json")
    found = truth.loadRes(json.loads((tmp_path / "found.json").read_text())["annotations"])
    scoring = COCOeval(truth, found, "bbox")
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)
    assert_allclose(ft.read_boxes(tmp_path / "found.json").probability, [0.9, 0.6])


def test_mot_through_motmetrics(tmp_path):
    ft.write_boxes(BOXES.assign(id=[0, 1]), tmp_path / "gt.txt")
    theirs = motmetrics.io.loadtxt(tmp_path / "gt.txt")
    assert list(theirs.index) == [(1, 1), (3, 2)]
    assert_allclose(theirs[["X", "Y"]], np.array(EDGES)[:, :2])
    columns = ["frame", "id", *BOX]
    assert_allclose(ft.read_boxes(tmp_path / "gt.txt")[columns], BOXES.assign(id=[0, 1])[columns])


def test_trackpy_links_our_table_and_motmetrics_scores_the_tracks(run, tmp_path):
    _, truth, found = run
    trackpy.quiet()
    ft.write_boxes(trackpy.link(found, 6, memory=3), tmp_path / "tracks.txt")
    ft.write_boxes(truth, tmp_path / "gt.txt")
    tables = (motmetrics.io.loadtxt(tmp_path / name) for name in ("gt.txt", "tracks.txt"))
    events = motmetrics.utils.compare_to_groundtruth(*tables, "euc", ["X", "Y"], 5)
    assert motmetrics.metrics.create().compute(events, metrics=["mota"]).mota.item() > 0.7


@pytest.mark.parametrize(
    "text", ['"1","-1","21","11","8","8"', "Run 3\n\n1;-1;2,1E1;11,0;8;8;\n", "1 -1 21 11 8 8\r\n"]
)
def test_mot_as_spreadsheets_save_it(tmp_path, text):
    (tmp_path / "det.txt").write_text(text)
    assert_allclose(ft.read_boxes(tmp_path / "det.txt"), [[0, 23.5, 13.5, 8, 8]])


def test_mot_truth_leaves_out_the_boxes_to_ignore(tmp_path):
    (tmp_path / "gt.txt").write_text("1,1,21,11,8,8,1,1,0.9\n1,2,5,5,8,8,0,7,1\n")
    assert_allclose(ft.read_boxes(tmp_path / "gt.txt")[["frame", *BOX]], [[0, 23.5, 13.5, 8, 8]])


@pytest.mark.parametrize(
    "text",
    [
        " ,Label,Area,BX,BY,Width,Height,Slice\n1,a.tif:3,64,20,10,8,8,3\n",
        " \tX\tY\tWidth\tHeight\tSlice\tFrame\n1\t24\t14\t8\t8\t1\t3\n",
        ",frame,x,y,width,height\n0,2,23.5,13.5,8,8\n",  # pandas' index is not ImageJ's.
    ],
)
def test_imagej_results(tmp_path, text):
    (tmp_path / "Results.csv").write_text(text)
    boxes = ft.read_boxes(tmp_path / "Results.csv")
    assert_allclose(boxes[["frame", *BOX]], [[2, 23.5, 13.5, 8, 8]])
    assert "label" not in boxes


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{"images": []}', "annotations"),
        ("a.json", '[{"image_id": 1}]', "does not name its images"),
        ("a.json", '{"images": [], "annotations": [{"bbox": [1, null, 3, 4]}]}', "not a number"),
        ("a.txt", "0,1,2,3,4,5\n", "count from 1"),
        ("a.txt", "1,1,2,3,4,5\n2,1,n/a,3,4,5\n", "line 2"),
        ("a.csv", "1,1,2,3,4,5\n", "no header"),
        ("a.csv", " ,BX,BY,Width,Height\n1,1.3,2.6,5.2,5.2\n", "not in pixels"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        ft.read_boxes(tmp_path / name)

"""Tables of boxes, in and out, in our format and in other tools'."""

import csv
import re
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from . import coco, mot, yolo
from .csv_reading import parse_table
from .csv_writing import box_writer
from .frames import PathLike
from .reading import as_frames
from .text import read_text
from .writing import Format, format_of, replacing


def read_boxes(path: PathLike, frames: Any = None, *, format: Format | None = None) -> pd.DataFrame:
    """Reads examples, truth or detections: CSV, ImageJ's Results, MOTChallenge, COCO or YOLO.

    A CSV file needs the columns x and y (each box's centre), and frame, file or both. Training
    needs width and height too. label and reject are optional, and other columns are kept.

    Args:
        path: A file, or YOLO's folder of labels.
        frames: What the boxes are in. Only YOLO needs it, if its images are not with its labels.
        format: By default it is told from the content.
    """
    path = Path(path)
    _check(format)
    if format == "yolo" or path.is_dir():
        return yolo.read(path, None if frames is None else as_frames(frames))
    text = read_text(path)
    format = format or (
        "coco"
        if re.match(r'\s*(\[\s*)?\{\s*"', text) or format_of(path) == "coco"
        else "mot"
        if mot.fits(path, text)
        else "csv"
    )
    try:
        return {"coco": coco.parse, "mot": mot.parse, "csv": parse_table}[format](text)
    except (ValueError, csv.Error, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def write_boxes(
    boxes: pd.DataFrame, path: PathLike, frames: Any = None, *, format: Format | None = None
) -> None:
    """Writes a table that `read_boxes` reads back, and in which text stays text.

    Args:
        boxes: As `Detector.detect` or `read_boxes` gives them.
        path: A file, or for YOLO a new folder.
        frames: What the boxes are in. COCO and YOLO need it, for the images' names and sizes.
        format: By default "coco" for a name in .json, "mot" for .txt, and otherwise "csv".
    """
    _check(format)
    format = format or format_of(path)
    if format == "csv":
        with replacing(path) as draft, box_writer(draft) as add:
            add({name: boxes[name].to_numpy() for name in boxes.columns})
        return
    if absent := [name for name in ("x", "y", "width", "height") if name not in boxes]:
        raise ValueError(f"{format} needs the columns {', '.join(absent)}")
    if "reject" in boxes:
        boxes = boxes[~boxes.reject.astype(bool)]
    if format != "mot" and frames is None:
        raise ValueError(f"{format} needs the frames, for their names and sizes")
    if format == "yolo":
        yolo.write(boxes, Path(path), as_frames(frames))
        return
    text = mot.text(boxes) if format == "mot" else coco.text(boxes, as_frames(frames))
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _check(format: str | None) -> None:
    if format not in (None, *get_args(Format)):
        raise ValueError(f"format must be one of {', '.join(get_args(Format))}, not {format!r}")

"""MOTChallenge: frame, id, left, top, width, height, confidence and more, counting from 1."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from .csv_writing import csv_text
from .places import corners, from_corners, with_confidence

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def fits(path: Path, text: str) -> bool:
    """Any table that lost its header is numbers too, so the name or the filler must agree."""
    named = path.suffix.lower() == ".txt"
    for cells in map(_cells, text[:10_000].lower().splitlines()):
        if {"x", "bx"} & set(cells):
            return False
        if _is_row(cells):
            return named or cells[7:] == ["-1"] * 3
    return named and not text.strip()


def _cells(line: str) -> list[str]:
    line = line.replace('"', "").strip(" \t,;")
    if ";" in line:  # Then a comma is a decimal one.
        line = line.replace(",", ".")
    return re.split(r"\s*[,;]\s*|\s+", line) if line else []


def _is_row(cells: list[str]) -> bool:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= 5


def parse(text: str) -> pd.DataFrame:
    rows: list[list[float]] = []
    for line, content in enumerate(text.splitlines(), 1):
        cells = _cells(content)
        if not cells or not (rows or _is_row(cells)):  # An empty line, or a title.
            continue
        sound = all(map(_NUMBER.fullmatch, cells))
        if not (sound and 6 <= len(cells) <= 10 and len(cells) == len(rows[0] if rows else cells)):
            raise ValueError(f"line {line} is not a row of MOTChallenge's: {content[:80]!r}")
        rows.append([float(cell) for cell in cells])
        if rows[-1][0] < 1 or rows[-1][0] % 1:
            raise ValueError(f"line {line}: MOTChallenge's frames count from 1, not {cells[0]}")
    if not rows and text.strip():
        raise ValueError("it holds no rows of MOTChallenge's")
    values = np.array(rows) if rows else np.empty((0, 6))
    truth = values.shape[1] > 6 and (values[:, 1] > 0).all() and np.isin(values[:, 6], (0, 1)).all()
    if truth:  # There the seventh column is 0 for boxes to ignore.
        values = values[values[:, 6] == 1]
    boxes = from_corners(values[:, 2:6] - [1, 1, 0, 0])
    boxes.insert(0, "frame", values[:, 0].astype(np.int64) - 1)
    if (values[:, 1] > 0).any():
        boxes["id"] = np.maximum(values[:, 1].astype(np.int64) - 1, -1)
    return boxes if truth or values.shape[1] == 6 else with_confidence(boxes, values[:, 6])


def text(boxes: pd.DataFrame) -> str:
    if "frame" not in boxes or not _is_one_recording(boxes):
        raise ValueError("a MOTChallenge file holds the numbered frames of one recording")
    ids = boxes.get("particle", boxes.get("id"))
    left, top, width, height = corners(boxes).round(3).T
    unused = np.full(len(boxes), -1)
    columns = {
        "frame": boxes.frame.to_numpy() + 1,
        "id": unused if ids is None else np.where(ids < 0, -1, ids + 1),
        "left": left + 1,
        "top": top + 1,
        "width": width,
        "height": height,
        "confidence": boxes.probability.to_numpy() if "probability" in boxes else -unused,
    }
    return csv_text(columns | dict.fromkeys("xyz", unused), header=False)


def _is_one_recording(boxes: pd.DataFrame) -> bool:
    if "recording" in boxes or "file" not in boxes:
        return "recording" not in boxes or boxes.recording.nunique() <= 1
    files, pairs = boxes.file.nunique(), len(boxes[["file", "frame"]].drop_duplicates())
    return files <= 1 or files == pairs == boxes.frame.nunique()

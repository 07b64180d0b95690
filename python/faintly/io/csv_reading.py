"""CSV files, as people, spreadsheets and ImageJ save them."""

import csv
import io
import re

import numpy as np
import pandas as pd

from .csv_writing import FORMULA_START

_COUNTS = ("frame", "slice")
_NUMBERS = (*_COUNTS, "x", "y", "bx", "by", "width", "height", "score", "probability", "time")
_TOTALS = {"total", "totals", "sum"}
_TRUE = {"true", "yes", "y", "1", "1.0", "x"}
_FALSE = {"false", "no", "n", "0", "0.0", ""}


def parse_table(text: str, in_frames: bool = True) -> pd.DataFrame:
    """The rows under the first line that names our columns, or ImageJ's."""
    lines = io.StringIO(text, newline=None).readlines()
    start, separator, names = _find_header(lines)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"the column {repeated[0]!r} occurs twice")
    imagej = "bx" in names or "slice" in names or re.match(r'"? "?[,;\t].*\bX\b', lines[start])
    if in_frames and not imagej and "frame" not in names and "file" not in names:
        raise ValueError("there is no column 'frame' or 'file'")

    rows = {}
    reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        line = start + 1 + reader.line_num
        if not any(cells) or _as_names(cells) == names:
            continue
        if cells[0].lower().rstrip(":") in _TOTALS and names[0] != "label":
            continue
        if any(cells[len(names) :]):
            raise ValueError(
                f"line {line} has {len(cells)} values, but the header has {len(names)}"
            )
        rows[line] = (cells + [""] * len(names))[: len(names)]
    cells_by_line = pd.DataFrame(list(rows.values()), list(rows), names, dtype=str)
    columns = {name: _convert(cells_by_line[name], name) for name in names if name}
    table = pd.DataFrame(columns).reset_index(drop=True)
    return _from_imagej(table) if imagej else table


def _from_imagej(results: pd.DataFrame) -> pd.DataFrame:
    """ImageJ counts slices from 1, and puts (0, 0) at the first pixel's corner."""
    # Its Label is the image's title.
    table = results.rename(columns={"label": "title"})
    if {"bx", "by", "width", "height"} <= set(table):
        if (table[["width", "height"]] % 1 != 0).any(axis=None):
            raise ValueError("ImageJ's boxes are not in pixels: remove the scale and measure again")
        table = table.assign(x=table.bx + table.width / 2, y=table.by + table.height / 2)
    if "x" not in table or "y" not in table:
        raise ValueError("ImageJ's results need the centroid or the bounding rectangle")
    frame = table.get("frame", table.get("slice", 1))
    return table.assign(frame=frame - 1, x=table.x - 0.5, y=table.y - 0.5)


def _as_names(cells: list[str]) -> list[str]:
    return [cell.strip().lstrip("\ufeff#").strip().lower() for cell in cells]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:100]):
        for separator in ",;\t| ":
            names = _as_names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if {"x", "y"} <= set(names) or {"bx", "by"} <= set(names):
                return index, separator, names
    raise ValueError("there is no header with the columns x and y")


def _convert(cells: "pd.Series[str]", name: str) -> "pd.Series":
    def refuse(wrong: "pd.Series[bool]", problem: str) -> None:
        if wrong.any():
            line = wrong.idxmax()
            raise ValueError(f"line {line}: {name} is {cells[wrong].iloc[0]!r}, {problem}")

    texts = cells.str.replace(re.compile(f"^'(?={FORMULA_START})"), "", regex=True)
    if name in ("label", "file", "recording"):
        return texts
    if name == "reject":
        refuse(~cells.str.lower().isin(_TRUE | _FALSE), "not true or false")
        return cells.str.lower().isin(_TRUE)
    if name in _COUNTS:
        grouped = cells.str.fullmatch(r"[1-9]\d{0,2}([,.' \u00a0\u202f]\d{3})+")
        refuse(grouped, "which is ambiguous: write it without separators")
    plain = cells.str.replace(",", ".").str.replace("\u2212", "-")
    numbers = pd.to_numeric(plain, errors="coerce")
    clock = name == "time" and not cells.str.fullmatch(r"[-+\d.,eE\s]*").all()  # 21:30 is text.
    if name not in _NUMBERS or clock:
        return numbers if (numbers.notna() | (cells == "")).all() else texts
    if name == "frame" and len(cells) and (cells == "").all():
        return numbers
    unknown = (cells == "") & (name == "time")
    refuse(pd.Series(~np.isfinite(numbers), cells.index) & ~unknown, "not a number")
    commas = cells.str.contains(",")
    if cells.str.contains(".", regex=False).any():
        refuse(commas, "but other rows have a decimal point")
    if not commas.all() and cells[commas].str.fullmatch(r"[1-9],\d{3}").all():
        refuse(commas, "which is ambiguous: write it with a decimal point or none")
    if name not in _COUNTS:
        return numbers.astype(float)
    refuse((numbers % 1 != 0) | (numbers < 0) | (numbers > 2**53), "not a whole number from 0 up")
    return numbers.astype(np.int64)

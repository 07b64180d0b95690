"""Tables of boxes, as people and spreadsheets save them."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from .frames import PathLike

_NUMBERS = ("frame", "x", "y", "width", "height", "score", "probability")
_TRUE = {"true", "yes", "y", "1", "1.0", "x"}
_FALSE = {"false", "no", "n", "0", "0.0", ""}
# A spreadsheet would run a cell that starts with one of these, so it is written after a quote.
FORMULA_START = r"'*[=+\-@\t\r]"


def read_boxes(path: PathLike) -> pd.DataFrame:
    """Reads a CSV file of examples, truth or detections.

    It needs the columns x and y (each box's centre), and frame, file or both. Training needs
    width and height too. label and reject are optional, and other columns are kept.
    """
    decoded = from_bytes(Path(path).read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise ValueError(f"{path} is not a text file")
    try:
        return _parse(str(decoded))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(text: str) -> pd.DataFrame:
    lines = io.StringIO(text, newline=None).readlines()
    start, separator, names = _find_header(lines)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"the column {repeated[0]!r} occurs twice")
    if "frame" not in names and "file" not in names:
        raise ValueError("there is no column 'frame' or 'file'")

    rows = {}
    reader = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=True)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        line = start + 1 + reader.line_num
        if not any(cells) or _as_names(cells) == names:
            continue
        if any(cells[len(names) :]):
            raise ValueError(
                f"line {line} has {len(cells)} values, but the header has {len(names)}"
            )
        rows[line] = (cells + [""] * len(names))[: len(names)]
    cells_by_line = pd.DataFrame(list(rows.values()), list(rows), names, dtype=str)
    columns = {name: _convert(cells_by_line[name], name) for name in names if name}
    return pd.DataFrame(columns).reset_index(drop=True)


def _as_names(cells: list[str]) -> list[str]:
    return [cell.strip().lstrip("\ufeff#").strip().lower() for cell in cells]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:100]):
        for separator in ",;\t| ":
            names = _as_names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if "x" in names and "y" in names:
                return index, separator, names
    raise ValueError("there is no header with the columns x and y")


def _convert(cells: "pd.Series[str]", name: str) -> "pd.Series":
    def refuse(wrong: "pd.Series[bool]", problem: str) -> None:
        if wrong.any():
            line = wrong.idxmax()
            raise ValueError(f"line {line}: {name} is {cells[wrong].iloc[0]!r}, {problem}")

    if name in ("label", "file"):
        return cells.str.replace(re.compile(f"^'(?={FORMULA_START})"), "", regex=True)
    if name == "reject":
        refuse(~cells.str.lower().isin(_TRUE | _FALSE), "not true or false")
        return cells.str.lower().isin(_TRUE)
    if name == "frame":
        grouped = cells.str.fullmatch(r"[1-9]\d{0,2}([,.' \u00a0\u202f]\d{3})+")
        refuse(grouped, "which is ambiguous: write it without separators")
    plain = cells.str.replace(",", ".").str.replace("\u2212", "-")
    numbers = pd.to_numeric(plain, errors="coerce")
    if name not in _NUMBERS:
        return numbers if (numbers.notna() | (cells == "")).all() else cells
    if name == "frame" and len(cells) and (cells == "").all():
        return numbers
    refuse(pd.Series(~np.isfinite(numbers), cells.index), "not a number")
    if cells.str.contains(".", regex=False).any():
        refuse(cells.str.contains(","), "but other rows have a decimal point")
    if name != "frame":
        return numbers.astype(float)
    refuse((numbers % 1 != 0) | (numbers < 0) | (numbers > 2**53), "not a whole number from 0 up")
    return numbers.astype(np.int64)

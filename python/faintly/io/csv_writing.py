"""CSV files, written whole or row by row. It does without pandas, which is slow to load."""

import contextlib
import csv
import io
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._arrays import Array
from .frames import PathLike

Columns = Mapping[str, Array]

# A spreadsheet would run a cell that starts with one of these, so it is written after a quote.
FORMULA_START = r"'*[=+\-@\t\r]"
_DECIMALS = {"x": 3, "y": 3, "width": 3, "height": 3, "time": 6}


def csv_text(columns: Columns, header: bool = True) -> str:
    rounded = (
        values.round(_DECIMALS[name]) if name in _DECIMALS and values.dtype.kind == "f" else values
        for name, values in columns.items()
    )
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if header:
        writer.writerow(map(_cell, columns))
    writer.writerows(zip(*(map(_cell, values.tolist()) for values in rounded), strict=True))
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.9g}"
    if isinstance(value, str):
        # A bare carriage return would start a new row.
        return ("'" if re.match(FORMULA_START, value) else "") + value.replace("\r", "\n")
    return value


@contextlib.contextmanager
def box_writer(path: PathLike | None) -> Iterator[Callable[[Columns], None]]:
    """Yields a function that adds rows to a CSV file at once. None is standard output."""
    with contextlib.ExitStack() as stack:
        file = sys.stdout
        if path is not None:
            file = stack.enter_context(Path(path).open("w", encoding="utf-8", errors="replace"))
        started = False

        def add(columns: Columns) -> None:
            nonlocal started
            file.write(csv_text(columns, header=not started))
            file.flush()
            started = True

        yield add

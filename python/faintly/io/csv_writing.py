"""CSV files, written whole or row by row. It does without pandas, which is slow to load."""

import contextlib
import csv
import errno
import io
import math
import os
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
    started, whole = False, 0

    def add(columns: Columns) -> None:
        nonlocal started, whole
        file.write(csv_text(columns, header=not started))
        file.flush()
        started, whole = True, file.tell() if is_file else 0

    if path is None:
        file, is_file = sys.stdout, False
        yield add
        return
    try:
        with Path(path).open("w", encoding="utf-8", errors="replace") as file:
            is_file = Path(path).is_file()
            yield add
    except OSError as error:
        if error.filename or error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        if Path(path).is_file():
            os.truncate(path, whole)  # Half a row would read as other numbers.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None

"""What `faintly detect` writes, and what it keeps when it cannot finish."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import faintly as ft

from .common import complain, progress, say

INTERRUPTED = 130


class Outputs:
    """Rows go to NAME.partial.csv as they are found, so an older table is safe until the end."""

    def __init__(
        self,
        source: "ft.Frames",
        table: Path | None,
        format: Any,
        report: Path | None,
        scale: tuple[float | None, str],
    ) -> None:
        self._source, self._table, self._report, self._scale = source, table, report, scale
        self._format = format or ft.format_of(table or "")
        is_file = table is not None and not (table.is_char_device() or table.is_fifo())
        if table and is_file and table.is_symlink():
            self._table = table = table.resolve()
        self._partial = table.with_name(f"{table.stem}.partial.csv") if table and is_file else None
        self.folder = self._partial.parent if self._partial else Path()
        self.paths = [table, self._partial, report]
        self._kept: list[ft.Piece] = []
        self._rows = self._frames = self._errors = 0
        self._skipped: set[int] = set()
        self._check()

    def _check(self) -> None:
        """Refuses now what would otherwise fail after hours."""
        if self._format != "csv" and not self._partial:
            raise ValueError(f"--format {self._format} needs --output")
        if self._format == "mot" and len(self._source.recordings) > 1:
            raise ValueError("a MOTChallenge file holds one recording")
        if self._table and self._format == "yolo" and self._table.exists():
            raise ValueError(f"YOLO's labels need a new folder, but {self._table} exists")
        for path in (self._table, self._report):
            if path and path.is_dir():
                raise ValueError(f"{path} is a folder, not a file")
        if self._scale[0] is not None:
            ft.in_units({}, self._scale[0])

    def write(
        self,
        pieces: Iterable["ft.Piece"],
        total: int | None,
        draw: Callable[["ft.Piece"], None] | None,
    ) -> int:
        """Returns the exit status."""
        interrupted = False
        try:
            with ft.box_writer(self._partial or self._table) as add, progress(None, total) as bar:
                for piece in pieces:
                    if piece.error:
                        bar.clear()
                        complain(piece.error)
                        self._errors += 1
                        continue
                    size, unit = self._scale
                    add(piece.found if size is None else ft.in_units(piece.found, size, unit))
                    self._count(piece)
                    if draw:
                        draw(piece)
                    bar.update(len(piece.frames))
        except KeyboardInterrupt:
            interrupted = True
        if self._frames:
            self._finish(interrupted)
        elif self._partial:
            self._partial.unlink(missing_ok=True)
        return INTERRUPTED if interrupted else int(self._errors > 0)

    def _count(self, piece: "ft.Piece") -> None:
        self._rows += len(piece.found["frame"])
        self._frames += len(piece.frames)
        if piece.remembered:
            self._skipped.add(piece.recording)
        if self._report or self._format != "csv":
            self._kept.append(piece)

    def _finish(self, interrupted: bool) -> None:
        searched = sorted({piece.recording for piece in self._kept})
        frames = [self._source.recordings[index] for index in searched]
        written = self._table
        if self._table and self._partial:
            if interrupted and (self._table.exists() or self._format != "csv"):
                written = self._partial
            elif self._format == "csv":
                if self._table.exists():
                    shutil.copymode(self._table, self._partial)
                self._partial.replace(self._table)
            else:
                found = ft.tabulate_pieces(self._kept)
                ft.write_boxes(found, self._table, frames, format=self._format)
                self._partial.unlink()
        if self._skipped:
            say(f"Skipped what an earlier run finished, in {len(self._skipped)} of the recordings")
        say(
            f"{'Interrupted. ' if interrupted else ''}Wrote {self._rows} detections in "
            f"{self._frames} frames{f' to {written}' if written else ''}"
        )
        if self._report and not interrupted:
            ft.write_report(ft.tabulate_pieces(self._kept), frames, self._report)
            say(f"Wrote {self._report}")

"""YOLO: a text file per image, with a class and a box in shares of the image's size per line."""

import tempfile
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
import yaml

from . import reading
from .frames import Frames
from .places import corners, from_corners, indices_of, labels_of, list_frames, with_confidence
from .text import read_text


def read(folder: Path, frames: Frames | None) -> pd.DataFrame:
    if not folder.is_dir():
        raise ValueError(f"YOLO's labels are a folder, which {folder} is not")
    listed = list_frames(_images_of(folder) if frames is None else frames)
    indices = {name: index for index, name in enumerate(_label_files(listed))}
    rows = []
    for path in folder.rglob("[!.]*.txt"):
        name = path.relative_to(folder).as_posix()
        if name in indices:
            rows += [[indices[name], *numbers] for numbers in _parse(path)]
        elif name != "classes.txt" and read_text(path).lstrip()[:1].isdigit():
            raise ValueError(f"there is no image or frame for {path}")
    if not rows:
        raise ValueError(f"{folder} holds no boxes in YOLO's format")
    values = np.array(sorted(rows, key=lambda row: row[0]))
    places = listed.iloc[values[:, 0].astype(int)].reset_index(drop=True)
    size = places[["columns", "rows"]].to_numpy(float)
    if not size.all():
        raise ValueError(f"{places.file[size[:, 0].argmin()]} has boxes, but cannot be read")
    centres, sides = values[:, 2:4] * size, values[:, 4:6] * size
    boxes = from_corners(np.hstack([centres - sides / 2, sides]))
    boxes.insert(0, "frame", places.frame)
    names = _class_names(folder)
    labels = [names.get(kind, str(kind)) for kind in values[:, 1].astype(int)]
    return with_confidence(boxes.assign(label=labels, file=places.file), values[:, 6])


def write(boxes: pd.DataFrame, folder: Path, frames: Frames) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"YOLO's labels need a new folder, but {folder} exists")
    listed, indices = list_frames(frames), indices_of(boxes, frames)
    files = _label_files(listed)
    classes, names = labels_of(boxes)
    size = np.tile(listed[["columns", "rows"]].to_numpy(float)[indices], 2)
    # YOLO's tools refuse a box that reaches outside its image.
    left, top, width, height = corners(boxes).T
    edges = (np.column_stack([left, top, left + width, top + height]) / size).clip(0, 1)
    shares = np.hstack([(edges[:, :2] + edges[:, 2:]) / 2, edges[:, 2:] - edges[:, :2]])
    with tempfile.TemporaryDirectory(dir=folder.absolute().parent, prefix=".") as scratch:
        draft = Path(scratch) / "labels"
        draft.mkdir()
        (draft / "data.yaml").write_text(yaml.safe_dump({"names": names, "nc": len(names)}))
        for index, rows in pd.DataFrame(np.column_stack([classes, shares])).groupby(indices):
            path = draft / files[int(str(index))]
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savetxt(path, rows, "%d %.7f %.7f %.7f %.7f")
        draft.replace(folder)


def _label_files(listed: pd.DataFrame) -> list[str]:
    """NAME.txt for an image, and NAME_1.txt for a video's first frame, as Ultralytics has it."""
    names = [
        f"{PurePosixPath(file).with_suffix('')}{'' if still else f'_{frame + 1}'}.txt"
        for file, frame, still in listed[["file", "frame", "still"]].to_numpy()
    ]
    if (twice := pd.Index(names).duplicated()).any():
        raise ValueError(f"two images would share the labels {names[twice.argmax()]}")
    return names


def _parse(path: Path) -> list[list[float]]:
    """Class, x, y, width, height and confidence, which may be NaN."""
    rows = []
    for line, content in enumerate(read_text(path).splitlines(), 1):
        if cells := content.split():
            numbers = pd.to_numeric(cells, errors="coerce").astype(float)
            if len(cells) not in (5, 6) or numbers[0] % 1 or not (abs(numbers[1:]) < 1.5).all():
                raise ValueError(f"{path}: line {line} is not a class and a box in shares of 1")
            rows.append([*numbers, np.nan][:6])
    return rows


def _images_of(folder: Path) -> Frames:
    """YOLO keeps images with their labels, or at the same path with "images" for "labels"."""
    head, found, tail = folder.absolute().as_posix().rpartition("/labels")
    images = Path(f"{head}/images{tail}")
    try:
        return reading.read(images if found and images.is_dir() else folder)
    except ValueError:
        raise ValueError(f"{folder} has no images with it, so YOLO's boxes need frames") from None


def _class_names(folder: Path) -> dict[int, str]:
    for place in (folder, *folder.absolute().parents[:2]):
        if (place / "classes.txt").is_file():
            return dict(enumerate(map(str.strip, read_text(place / "classes.txt").splitlines())))
        if (place / "data.yaml").is_file():
            try:
                names = yaml.safe_load(read_text(place / "data.yaml"))["names"]
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(kind): str(name) for kind, name in pairs}
            except (yaml.YAMLError, KeyError, TypeError) as error:
                raise ValueError(f"{place / 'data.yaml'} gives no class names") from error
    return {}

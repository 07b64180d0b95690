"""COCO's JSON. A video's frames are images that share a file_name and have a `frame`."""

import json

import pandas as pd

from .frames import Frames
from .places import corners, from_corners, indices_of, labels_of, list_frames, with_confidence


def parse(text: str) -> pd.DataFrame:
    document = json.loads(text)
    if not isinstance(document, dict):
        raise ValueError("a bare list of COCO results does not name its images")
    try:
        images = {image["id"]: image for image in document["images"]}
        kinds = document.get("categories", [])
        names = {kind["id"]: str(kind["name"] or kind["id"]).strip() for kind in kinds}
        # A crowd's box is round many objects.
        marks = [mark for mark in document["annotations"] if not float(mark.get("iscrowd") or 0)]
        boxes = from_corners([mark["bbox"] for mark in marks])
        boxes["label"] = [
            names.get(mark["category_id"], str(mark["category_id"])) for mark in marks
        ]
        boxes["file"] = [str(images[mark["image_id"]]["file_name"]) for mark in marks]
        if all("frame" in image for image in images.values()):
            boxes.insert(0, "frame", [int(images[mark["image_id"]]["frame"]) for mark in marks])
        return with_confidence(boxes, [mark.get("score") for mark in marks])
    except KeyError as error:
        raise ValueError(f"it is not COCO's format: {error} is missing") from None
    except (TypeError, AttributeError) as error:
        raise ValueError(f"it is not COCO's format: {error}") from None


def text(boxes: pd.DataFrame, frames: Frames) -> str:
    """Ids count from 1, since pycocotools takes an id of 0 for no match."""
    classes, names = labels_of(boxes)
    images = [
        {"id": id, "file_name": file, "frame": frame, "width": columns, "height": rows}
        for id, (file, frame, columns, rows, _) in enumerate(list_frames(frames).to_numpy(), 1)
    ]
    rows = zip(
        indices_of(boxes, frames).tolist(),
        classes.tolist(),
        corners(boxes).round(3).tolist(),
        strict=True,
    )
    marks = [
        {"id": id, "image_id": index + 1, "category_id": kind + 1, "bbox": box}
        | {"area": round(box[2] * box[3], 3), "iscrowd": 0}
        for id, (index, kind, box) in enumerate(rows, 1)
    ]
    if "probability" in boxes:
        for mark, probability in zip(marks, boxes.probability, strict=True):
            mark["score"] = probability
    categories = [{"id": id, "name": name} for id, name in enumerate(names, 1)]
    return json.dumps(
        {"info": {}, "images": images, "categories": categories, "annotations": marks}
    )

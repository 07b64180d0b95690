"""Dense maps of the outline measures, and the paper's way from them to detections."""

from typing import TYPE_CHECKING, Literal

from numpy.typing import ArrayLike

from .. import _core
from .._arrays import Floats, as_frame, as_real, as_threads
from .reading import Shapes
from .shapes import masks

if TYPE_CHECKING:
    import pandas as pd

Measure = Literal["double_angle", "trace", "matched", "maryland", "likelihood_ratio"]
_COLUMNS = ["x", "y", "width", "height", "label", "score", "centroid_x", "centroid_y"]


def score_maps(
    image: ArrayLike,
    shapes: Shapes,
    measure: Measure = "double_angle",
    *,
    standardise: bool = False,
    sigma: float | None = None,
    grey_level: float | None = None,
    threads: int | None = None,
) -> Floats:
    """(N, H, W): each shape's score with its rounded centroid at each pixel.

    A map is NaN where the shape's box leaves the image. Higher is better, but for the trace.

    Args:
        image: Grey or colour.
        shapes: As for `from_outlines`.
        measure: The detector's own, Liu and Haralick's normalised trace of the centroid's
            covariance, or one of the three that they compare it with.
        standardise: Give each map a mean of 0 and a deviation of 1.
        sigma: For the trace, the noise's deviation. By default the local level of clutter.
        grey_level: The least change of brightness that matters, 1 in the paper. By default it is
            taken from the image, so that a gain changes nothing.
        threads: By default all usable cores.
    """
    known = _core.Measure.__members__
    if measure not in known:
        raise ValueError(f"the measure must be one of {', '.join(known)}, not {measure!r}")
    frame, named = as_frame(image), masks(shapes)
    for name, mask in named.items():
        if mask.shape[0] > frame.shape[0] or mask.shape[1] > frame.shape[1]:
            raise ValueError(
                f"the shape {name!r} is {mask.shape[1]}x{mask.shape[0]}, "
                f"larger than the image, {frame.shape[1]}x{frame.shape[0]}"
            )
    options = grey_level, sigma, standardise, as_threads(threads)
    return _core.score_maps(frame, list(named.values()), known[measure], *options)


def threshold_sequentially(
    maps: ArrayLike, shapes: Shapes, threshold: float, *, lower_is_better: bool = False
) -> "pd.DataFrame":
    """Accepts the best value that reaches the threshold, drops those that overlap it, and repeats.

    Two overlap if either's box holds the other's centroid. The columns are x, y, width, height,
    label, score, centroid_x and centroid_y.
    """
    import pandas as pd

    named = masks(shapes)
    planes = as_real(maps, "the maps", (3,))
    rows = _core.threshold_sequentially(planes, list(named.values()), threshold, lower_is_better)
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=float)
    return table.assign(label=table.label.map(dict(enumerate(named))).astype(str))

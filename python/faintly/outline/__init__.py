"""The parts of the outline detector, and of Liu and Haralick's, on which it builds."""

from .edges import contrast_gradient, derivative_kernel, edgel_covariance, facet_kernel
from .geometry import (
    Drawing,
    boundary_chain,
    centroid,
    centroid_covariance,
    centroid_jacobians,
    draw,
)
from .maps import score_maps, threshold_sequentially
from .shapes import polygons

__all__ = [
    "Drawing",
    "boundary_chain",
    "centroid",
    "centroid_covariance",
    "centroid_jacobians",
    "contrast_gradient",
    "derivative_kernel",
    "draw",
    "edgel_covariance",
    "facet_kernel",
    "polygons",
    "score_maps",
    "threshold_sequentially",
]

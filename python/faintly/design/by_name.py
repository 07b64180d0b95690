"""Any design from the same two arguments, for training and for comparisons."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..channel import Channel
from ..filter import Filter
from . import constrained, continuous, polynomial, quadratic, subspace, unconstrained
from .chips import as_chips, is_given

_DESIGNS: dict[str, Callable[..., Filter]] = {
    design.__name__: design
    for design in (
        *(constrained.matched, constrained.ecp_sdf, constrained.mvsdf, constrained.mace),
        *(constrained.otsdf, constrained.minace),
        *(unconstrained.uotsdf, unconstrained.mach, unconstrained.emach, unconstrained.eemach),
        *(subspace.eigen, continuous.otchf, continuous.mace_mrh, quadratic.ssqsdf, quadratic.rqqcf),
        *(polynomial.cpcf, polynomial.upcf, unconstrained.mosse, unconstrained.asef),
    )
}
NAMES = tuple(_DESIGNS)

_SOFT_RIDGE = 3
_POLYNOMIAL = ("cpcf", "upcf")
_CHANNELS: dict[str, Callable[[ArrayLike], list[Channel]]] = {
    "powers": polynomial.power_channels,
    "features": polynomial.feature_channels,
}


def design_filter(
    name: str, chips: ArrayLike, false_chips: ArrayLike | None = None, **options: Any
) -> Filter:
    """The design called `name`, for finding what the chips show.

    Args:
        chips: (N, h, w), or (N, q, h, w) for the polynomial designs. One-chip designs get the mean.
        false_chips: The same, for the designs that can use them.
        options: The design's own, and `scoring`. `channels` may be "powers" or "features".
    """
    known = options_of(name)
    true = as_chips(chips, "the chips", (3, 4))
    false = np.asarray(false_chips) if is_given(false_chips) else None
    if true.ndim == 4 and true.shape[1] == 1:
        true, false = true[:, 0], None if false is None else false[:, 0]
    if true.ndim == 4 and name not in _POLYNOMIAL:
        raise ValueError(f"{name} reads one sensor, not {true.shape[1]}: use cpcf or upcf")

    scoring = options.pop("scoring", None)
    if unknown := options.keys() - known:
        raise ValueError(f"{name} has no option {min(unknown)}: it has {', '.join(sorted(known))}")
    options = _defaults(name, true, false) | options
    if {"ridge", "responses"} <= known:
        # Real examples differ in contrast, and exact constraints would fit the faintest's noise.
        options.setdefault("ridge", _SOFT_RIDGE)
    if "clutter" in known and false is not None:
        options.setdefault("clutter", false)
    # Feature channels have had their local contrast evened out already.
    features = isinstance(options.get("channels"), str) and options["channels"] == "features"
    scoring = scoring or ("raw" if features else "psr")
    if isinstance(kind := options.get("channels"), str):
        if kind not in _CHANNELS:
            raise ValueError(f"channels must be powers or features, not {kind!r}")
        options["channels"] = _CHANNELS[kind](true)
    design = _DESIGNS[name]
    single = "chip" in inspect.signature(design).parameters
    return design(true.mean(axis=0) if single else true, **options).replace(scoring=scoring)


def options_of(name: str) -> set[str]:
    """The keywords that a design takes."""
    if name not in _DESIGNS:
        raise ValueError(f"there is no design {name!r}: choose from {', '.join(NAMES)}")
    parameters = inspect.signature(_DESIGNS[name]).parameters
    keywords = {key for key, each in parameters.items() if each.kind is each.KEYWORD_ONLY}
    shared = constrained.Constraints.__annotations__ if "constraints" in parameters else {}
    return keywords | set(shared)


def _defaults(name: str, true: np.ndarray, false: np.ndarray | None) -> dict[str, Any]:
    if name in _POLYNOMIAL and true.ndim == 3:
        # Powers of the image would tie the filter to these chips' brightness.
        return {"channels": "features"}
    if name == "otchf":
        return {"response": lambda angle: np.exp(-0.5 * (angle / 0.35) ** 2)}
    if name == "eigen" and false is not None:
        return {"hdgd": 1}
    if name == "mvsdf" and false is not None:
        power = np.abs(np.fft.fft2(false - false.mean(axis=(1, 2), keepdims=True))) ** 2
        return {"noise": power.mean(axis=0) + 0.1 * power.mean()} if power.any() else {}
    return {}

"""Each job as ours and as its peers', checked to give the same before it is timed."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import peers
import peers_fftw
from speed_cases import KEPT, clip, noise, normal

import faintly as ft


class Contest(NamedTuple):
    ours: Callable
    peers: dict
    """Each way to do the same, by name. The quickest counts."""
    cpp: tuple | None = None
    """The job's name in C++, its inputs, and the sample that its first call must give."""
    warm_ups: int = 1
    """Ours. The peers have warmed up in the check."""
    rounds: int = 3


def check_same(ours, theirs, tolerance=1e-3):
    """To a share of the largest value. A smaller plane is compared with our middle."""
    for own, other in zip(ours, theirs, strict=True):
        (rows, columns), (top, left) = other.shape, (np.subtract(own.shape, other.shape) + 1) // 2
        error = np.abs(own[top : top + rows, left : left + columns] - other).max()
        assert error <= tolerance * np.abs(own).max(), f"a peer's result differs by {error}"


def sample(planes):
    return planes[-1, planes.shape[1] // 2, planes.shape[2] // 2]


def opencv_types(dtype):
    """matchTemplate takes uint8 or float32, and either may be quicker."""
    return ["uint8", "float32"] if dtype == "uint8" else ["float32"]


def _match_template(method, case, image, templates):
    def framed(dtype):
        pixels, margins = image.astype(dtype, copy=False), (case.side // 2, (case.side - 1) // 2)
        return (
            cv2.copyMakeBorder(pixels, *margins * 2, cv2.BORDER_REFLECT) if case.edges else pixels
        )

    def on(dtype):
        kept = templates.astype(dtype)
        return lambda: peers.match_all(framed(dtype), kept, method)

    return {f"matchTemplate {dtype}": on(dtype) for dtype in opencv_types(image.dtype)}


match_template = partial(_match_template, cv2.TM_CCORR)
match_template_normed = partial(_match_template, cv2.TM_CCOEFF_NORMED)


def filter2d(case, image, templates):
    return {"filter2D": partial(peers.filter_all, image, templates.astype(np.float32))}


def whole_frame(case, image, templates):
    """Measured plans and kept spectra are no way to make one call."""
    return {
        f"pyFFTW {columns}x{rows}": partial(
            peers_fftw.WholeFrame(templates, (rows, columns), KEPT / "wisdom"), image
        )
        for rows, columns in ([] if case.cold else peers_fftw.fast_shapes(case.shape, case.side))
    }


def bank(method, ways, case, threads=1):
    image = noise(case.shape, case.dtype)
    templates = noise((case.count, case.side, case.side), case.dtype)
    kept = ft.Bank(templates, threads=threads)

    def ours():
        return getattr(ft.Bank(templates, threads=threads) if case.cold else kept, method)(image)

    rivals = {name: run for way in ways for name, run in way(case, image, templates).items()}
    result = ours()
    for rival in rivals.values():
        check_same(result, rival())
    inputs = {"image": image.astype(np.float32), "templates": templates.astype(np.float64)}
    return Contest(ours, rivals, (method, inputs, sample(result)))


correlate = partial(bank, "correlate", [match_template])
fftw = partial(bank, "correlate", [whole_frame])
correlate_anyhow = partial(bank, "correlate", [match_template, filter2d, whole_frame])
ncc = partial(bank, "ncc", [match_template_normed])


def one_off(case, threads=1):
    image, templates = noise(case.shape, case.dtype), noise((1, case.side, case.side), case.dtype)
    ours = partial(ft.ncc, image, templates[0], threads=threads)
    rivals = match_template_normed(case, image, templates)
    for rival in rivals.values():
        check_same([ours()], rival())
    return Contest(ours, rivals)


def psr(case, threads=1):
    scores, peer = normal((case.count, *case.shape)), peers.Psr(case.shape)
    ours = partial(ft.psr, scores, threads=threads)

    def theirs():
        return [peer(plane) for plane in scores]

    result = ours()
    check_same(result, theirs())
    return Contest(ours, {"boxFilter": theirs}, ("psr", {"scores": scores}, sample(result)))


def update(case, threads=1):
    taps = cv2.getGaussianKernel(9, 1.5)
    kernels = np.float32([taps @ taps.T] * case.count)
    # Fresh noise each time, as in a video: the same plane again and again would saturate.
    video = normal((3, case.count, *case.shape)) - 0.6

    def updating(make):
        kept, frames = make(), itertools.cycle(video)
        return lambda: (make() if case.cold else kept).update(next(frames))

    ours = updating(partial(ft.Accumulator, kernels, threads=threads))
    theirs = updating(partial(peers.Recursion, taps, video.shape[1:]))
    first = ours()
    np.testing.assert_allclose(first, theirs(), rtol=1e-3)
    check_same(ours(), theirs())
    inputs = {"kernels": kernels, "log_ratios": video}
    return Contest(ours, {"sepFilter2D": theirs}, ("update", inputs, sample(first)))


def stream(case, threads=1):
    """The peer does the same job by another method, so only its planes can be checked."""
    detector, chips, frames, _ = clip(case.shape, case.side)
    video = frames.astype(case.dtype, copy=False)

    def start():
        return detector.stream(itertools.cycle(video), threads=threads)

    def peer_on(dtype):
        images, kept = itertools.cycle(video), [chip.astype(dtype) for chip in chips]
        return lambda: peers.maxima(
            peers.best_match(next(images).astype(dtype, copy=False), kept), 0.5
        )

    best = peers.best_match(video[0].astype(np.float32), chips)
    check_same([ft.Bank(chips).ncc(video[0]).max(axis=0)], [best])
    results = start()
    return Contest(
        lambda: next(start() if case.cold else results),
        {f"matchTemplate {dtype}": peer_on(dtype) for dtype in opencv_types(case.dtype)},
        ("stream", {"model": detector, "frames": frames}, len(next(results))),
        warm_ups=len(frames),
    )

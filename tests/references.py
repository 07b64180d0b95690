"""Slow, obvious versions of the fast paths, and small scenes."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import convolve2d


def blob(shape, x, y, s=2.0):
    rows, columns = np.indices(shape)
    return np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * s * s))


def noise(shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def boxes(*rows, size=8):
    """Examples from (frame, x, y)."""
    return pd.DataFrame(rows, columns=["frame", "x", "y"]).assign(width=size, height=size)


def windows(image, shape):
    pads = [(side // 2, side - 1 - side // 2) for side in shape]
    return sliding_window_view(np.pad(np.asarray(image, float), pads, "symmetric"), shape)


def correlate(image, template):
    return np.einsum("yxij,ij->yx", windows(image, template.shape), template)


def ncc(image, template, mask=None):
    mask = np.ones(template.shape, bool) if mask is None else mask
    pixels = windows(image, template.shape)[..., mask]
    pixels = pixels - pixels.mean(axis=-1, keepdims=True)
    weights = template[mask] - template[mask].mean()
    norms = np.linalg.norm(pixels, axis=-1) * np.linalg.norm(weights)
    return pixels @ weights / np.where(norms > 0, norms, np.inf)


def psr(plane, outer, inner):
    plane = np.asarray(plane, float)
    rows, columns = np.indices(plane.shape)
    out = np.zeros(plane.shape)
    for (y, x), value in np.ndenumerate(plane):
        distance = np.maximum(abs(rows - y), abs(columns - x))
        ring = plane[(distance > inner) & (distance <= outer) & np.isfinite(plane)]
        if ring.size and np.isfinite(value):
            floor = 1e-6 * plane[np.isfinite(plane)].var()
            out[y, x] = (value - ring.mean()) / np.sqrt(max(ring.var(), floor))
    return out


def box(plane, radius):
    return convolve2d(plane, np.ones((2 * radius + 1,) * 2), "same")


class Recursion:
    """The recursion with every state written out, and one dense transition matrix."""

    def __init__(self, motion, shape, window):
        self.window = window
        self.shape = shape
        self.set_motion(motion)
        self.posterior = self.shares * self.b / self.q

    def set_motion(self, motion):
        self.motion = motion
        self.b = np.broadcast_to(motion.emergence, self.shape)
        self.q = np.broadcast_to(motion.disappearance, self.shape)
        count, side = len(motion.kernels), 2 * motion.velocity_reach + 1
        self.velocities = side * side
        shares = motion.emergence_shares or np.full(count, 1 / count)
        self.shares = np.repeat(shares, side * side)[:, None, None] / side**2
        steps = motion.velocity_spacing * (np.arange(side) - motion.velocity_reach)
        self.kernels = [moved(k, vy, vx) for k in motion.kernels for vy in steps for vx in steps]
        change = motion.velocity_change * (np.eye(side, k=1) + np.eye(side, k=-1))
        change += np.diag(1 - change.sum(axis=1))
        classes = np.eye(count) if motion.transition is None else motion.transition
        self.transition = np.kron(classes, np.kron(change, change))
        self.after_jump = np.kron(classes, np.full((side**2, side**2), 1 / side**2))

    def update(self, log_ratios):
        jump, radius = self.motion.jump, self.motion.jump_radius
        alive = (1 - self.q) * self.posterior
        stepped = [convolve2d(a, k, "same") for a, k in zip(alive, self.kernels, strict=True)]
        jumped = [box(a, radius) / (2 * radius + 1) ** 2 for a in alive]
        prior = self.shares * self.b + (1 - jump) * np.tensordot(self.transition.T, stepped, 1)
        prior += jump * np.tensordot(self.after_jump.T, jumped, 1)
        weights = prior * np.repeat(np.exp(np.asarray(log_ratios, float)), self.velocities, axis=0)
        empty = np.maximum(1 - box(prior.sum(0), self.window), self.q if self.window else 1e-12)
        self.posterior = weights / (empty + box(weights.sum(0), self.window))
        self.evidence = np.log(prior.sum(0) / empty / self.b.mean())
        return self.posterior.reshape(-1, self.velocities, *self.shape).sum(axis=1)


def moved(kernel, vy, vx):
    """The kernel moved by a velocity, a fraction being shared between two pixels."""
    reach = int(np.ceil(max(abs(vy), abs(vx))))
    down, across = (np.maximum(1 - abs(np.arange(-reach, reach + 1) - v), 0) for v in (vy, vx))
    return convolve2d(kernel, np.outer(down, across))

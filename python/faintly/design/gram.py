"""The N x N algebra that stands in for every d x d matrix."""

import numpy as np

from .._arrays import Doubles
from .chips import as_ridge


def gram(x: Doubles, z: Doubles) -> Doubles:
    """G_ij = <x_i, z_j>, which is symmetric but for rounding."""
    products = x.reshape(len(x), -1) @ z.reshape(len(z), -1).T
    return np.asarray((products + products.T) / 2)


def decompose(matrix: Doubles) -> tuple[Doubles, Doubles]:
    """Eigenvalues, largest first, and their vectors as columns, without the null space."""
    values, vectors = np.linalg.eigh(matrix)
    kept = np.flatnonzero(values > 1e-10 * values[-1])[::-1]
    if not len(kept):
        raise ValueError("the chips have no contrast left to design from")
    return values[kept], vectors[:, kept]


def solve(matrix: Doubles, u: Doubles, ridge: float = 0) -> Doubles:
    """G+ u. A `ridge` softens the constraints, and the responses are then scaled back to fit."""
    softening = as_ridge(ridge) * np.trace(matrix) / len(u)
    values, vectors = decompose(matrix)
    w: Doubles = vectors @ (u @ vectors / (values + softening))
    reached = matrix @ w
    return w * float(reached @ u / (reached @ reached)) if ridge and reached.any() else w


def combine(w: Doubles, z: Doubles) -> Doubles:
    """sum_i w_i z_i, for each row of w."""
    return np.tensordot(w, z, 1)


def constrain(x: Doubles, z: Doubles, u: Doubles, ridge: float = 0) -> Doubles:
    """The f of least |f|_T with <f, x_i> = u_i, given z = T^-1 x."""
    return combine(solve(gram(x, z), u, ridge), z)

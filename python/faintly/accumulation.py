"""The multi-frame recursion, for any score planes."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_real, as_threads, as_whole

_DEFAULT = _core.Motion()


@dataclass(frozen=True, eq=False)
class Motion:
    """How objects come, move, change and go between two frames.

    Args:
        kernels: One per subclass, of odd size: the chance of each step, the centre being none.
        transition: (N, N), where [j, k] is the chance that subclass j turns into k.
        emergence: The chance of a new object per pixel and frame: a number or an (H, W) map.
        disappearance: The chance that an object goes: a number or an (H, W) map.
        emergence_shares: How new objects are shared among the subclasses. By default evenly.
        velocity_reach: Velocity states from rest to the fastest, so 2 gives 5 x 5 of them. Each
            moves its subclass's kernel.
        velocity_spacing: Pixels per frame between them.
        velocity_change: The chance of one step up, and of one step down, along each axis.
        jump: The chance of a move to anywhere within `jump_radius`, with any velocity.
    """

    kernels: Iterable[ArrayLike]
    transition: ArrayLike | None = None
    emergence: ArrayLike = _DEFAULT.emergence.value
    disappearance: ArrayLike = _DEFAULT.disappearance.value
    _: KW_ONLY
    emergence_shares: Sequence[float] | None = None
    velocity_reach: int = _DEFAULT.velocities.reach
    velocity_spacing: float = _DEFAULT.velocities.spacing
    velocity_change: float = _DEFAULT.velocities.change
    jump: float = _DEFAULT.jumps.probability
    jump_radius: int = _DEFAULT.jumps.radius

    def to_core(self) -> _core.Motion:
        return _core.Motion(
            [as_real(kernel, "each motion kernel", (2,)) for kernel in self.kernels],
            None if self.transition is None else as_real(self.transition, "transition", (2,)),
            _as_rate(self.emergence, "emergence"),
            [] if self.emergence_shares is None else list(self.emergence_shares),
            _as_rate(self.disappearance, "disappearance"),
            _core.Velocities(
                as_whole(self.velocity_reach, "velocity_reach"),
                self.velocity_spacing,
                self.velocity_change,
            ),
            _core.Jumps(self.jump, as_whole(self.jump_radius, "jump_radius")),
        )


def _as_rate(rate: ArrayLike, name: str) -> _core.Rate:
    array = as_real(rate, name, (0, 2))
    return _core.Rate(array if array.ndim else float(array))


class Accumulator:
    """The probability that each pixel holds an object of each subclass, frame after frame.

    Args:
        kernels: A `Motion`, or its kernels, to which the next three arguments then belong.
        window: The radius within which pixels compete for one object. It should cover a
            correlation peak. 0 gives the pointwise update, where each pixel stands alone.
        threads: By default all usable cores. Results do not depend on it.
    """

    def __init__(
        self,
        kernels: Motion | Iterable[ArrayLike],
        transition: ArrayLike | None = None,
        emergence: ArrayLike = Motion.emergence,
        disappearance: ArrayLike = Motion.disappearance,
        window: int = 0,
        *,
        threads: int | None = None,
    ) -> None:
        if not isinstance(kernels, Motion):
            kernels = Motion(kernels, transition, emergence, disappearance)
        elif not (
            transition is None
            and emergence is Motion.emergence
            and disappearance is Motion.disappearance
        ):
            raise ValueError("give transition, emergence and disappearance inside the Motion")
        self._motion = kernels
        self._core = _core.Accumulator(
            kernels.to_core(), as_whole(window, "window"), as_threads(threads)
        )

    @property
    def motion(self) -> Motion:
        """Set it to change the motion from the next update on. The states must stay the same."""
        return self._motion

    @motion.setter
    def motion(self, motion: Motion) -> None:
        self._core.set_motion(motion.to_core())
        self._motion = motion

    def update(self, log_ratios: ArrayLike) -> Floats:
        """Takes the (N, H, W) log likelihood ratios of a frame, and returns the posterior.

        NaN says nothing. With one subclass, (H, W) goes in and out too.
        """
        array = as_real(log_ratios, "the log ratios", (2, 3))
        with np.errstate(over="ignore"):
            planes = np.asarray(array, np.float32).reshape(-1, *array.shape[-2:])
        return self._core.update(planes).reshape(array.shape)

    def evidence(self) -> Floats:
        """(H, W): the log of the prior odds at the last update, over the mean emergence."""
        return self._core.evidence()

    def shift(self, dx: int, dy: int) -> None:
        """Moves all that is remembered by whole pixels, as when the camera pans."""
        self._core.shift(as_whole(dx, "dx"), as_whole(dy, "dy"))

    def reset(self) -> None:
        """Forgets the past, and the frames' size."""
        self._core.reset()

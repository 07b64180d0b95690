"""How simulated objects turn, hide, leave and enter."""

from collections.abc import Iterator

import numpy as np


def wander(
    frames: int, shape: tuple[int, int], speed: float, size: float, random: np.random.Generator
) -> Iterator[tuple[int, int, float, float]]:
    """(frame, visit, x, y) of one object after another, for each frame in which it shows."""
    extent = np.array(shape[::-1]) - 1.0
    place, heading = random.uniform(0, extent), random.uniform(0, 2 * np.pi)
    pace, turn, hidden, visit = random.uniform(speed / 3, speed), 0.0, 0, 0
    for frame in range(frames):
        if not hidden and random.random() < 0.01:
            hidden = int(random.integers(3, 7))
        if hidden:
            hidden -= 1
        else:
            yield frame, visit, float(place[0]), float(place[1])
        turn = 0.8 * turn + random.normal(0, 0.06)
        heading += turn
        place = place + pace * np.array([np.cos(heading), np.sin(heading)])
        if (place < -size / 2).any() or (place > extent + size / 2).any():
            axis, far = random.integers(2, size=2)
            place = random.uniform(0, extent)
            place[axis] = extent[axis] + size / 2 if far else -size / 2
            heading = axis * np.pi / 2 + far * np.pi + random.uniform(-0.8, 0.8)
            pace, visit = random.uniform(speed / 3, speed), visit + 1

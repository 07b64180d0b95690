"""One-to-one matching of detections to objects."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import KDTree

from .._arrays import Array, Doubles


def match(found: pd.DataFrame, truth: pd.DataFrame, keys: list[str], radii: Doubles) -> Array:
    """For each detection, the position in `truth` of its object, or -1.

    `found` comes best first, and every leading part of it gets as many hits as it can. The hits
    are then paired for the least distance. Partners agree in the columns `keys`.
    """
    partners = np.full(len(found), -1)
    if not len(found) or not len(truth):
        return partners
    # A third axis puts the frames out of each other's reach.
    groups = pd.concat([found[keys], truth[keys]]).groupby(keys, dropna=False).ngroup().to_numpy()
    places = np.vstack([found[["x", "y"]].to_numpy(float), truth[["x", "y"]].to_numpy(float)])
    points = np.column_stack([places, groups * (2 * radii.max() + 1)])
    detections, objects = points[: len(found)], points[len(found) :]
    within_reach: dict[int, list[int]] = {}
    for index, near in enumerate(KDTree(detections).query_ball_point(objects, radii)):
        for detection in near:
            within_reach.setdefault(detection, []).append(index)

    owners: dict[int, int] = {}
    hits = [each for each in sorted(within_reach) if _make_room(each, within_reach, owners)]
    if hits:
        rows = np.repeat(np.arange(len(hits)), [len(within_reach[each]) for each in hits])
        columns = np.concatenate([within_reach[each] for each in hits])
        distances = np.linalg.norm(detections[hits][rows] - objects[columns], axis=1)
        # Whole costs above 0: the solver drops zeros, and can cycle on rounding errors.
        costs = 1 + np.rint(1e6 * distances / radii.max())
        graph = csr_array(
            (costs, (rows.astype(np.int32), columns.astype(np.int32))), (len(hits), len(truth))
        )
        partners[hits] = min_weight_full_bipartite_matching(graph)[1]
    return partners


def _make_room(newcomer: int, within_reach: dict[int, list[int]], owners: dict[int, int]) -> bool:
    """Gives a detection an object, if need be by moving earlier ones to others within reach."""
    came_from: dict[int, int | None] = {}
    queue: list[tuple[int, int | None]] = [(newcomer, None)]
    for detection, held in queue:
        for wanted in within_reach[detection]:
            if wanted in came_from:
                continue
            came_from[wanted] = held
            if wanted in owners:
                queue.append((owners[wanted], wanted))
                continue
            free = wanted
            while (earlier := came_from[free]) is not None:
                owners[free], free = owners[earlier], earlier
            owners[free] = newcomer
            return True
    return False

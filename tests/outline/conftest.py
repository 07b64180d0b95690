import numpy as np
import pytest


@pytest.fixture(scope="session")
def shapes():
    polygons = {
        "boot": [(0, 0), (14, 0), (14, 24), (36, 28), (36, 40), (0, 40)],
        "arrow": [(0, 12), (24, 12), (24, 0), (46, 18), (24, 36), (24, 24), (0, 24)],
        "tent": [(0, 34), (20, 0), (44, 34), (28, 34), (22, 20), (16, 34)],
    }
    return {name: np.array(polygon, float) for name, polygon in polygons.items()}


@pytest.fixture
def ell():
    """12 wide and 10 high, without its top right 6x5."""
    mask = np.ones((10, 12), bool)
    mask[:5, 6:] = False
    return mask

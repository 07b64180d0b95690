import pytest
from hypothesis import settings

import faintly as ft

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def detector():
    """Trained on a clear video of the simulator's objects."""
    frames, truth = ft.simulate(30, snr=20, seed=500)
    return ft.train(frames, truth.sample(40, random_state=0))


@pytest.fixture(scope="session")
def faint():
    return ft.simulate(60, snr=12, seed=501)

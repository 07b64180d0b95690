"""Holds us and the peers to AVX2, as on a machine without AVX-512."""

import ctypes

import cv2
import numpy as np

from faintly import _core

_HIGHWAY_AVX2 = 1 << 9  # The better targets have the lower bits.


def hold_ours():
    """Calls Highway's DisableTargets, which must come before the first kernel runs."""
    disable_targets = ctypes.CDLL(_core.__file__)["_ZN3hwy14DisableTargetsEl"]
    disable_targets(ctypes.c_int64(_HIGHWAY_AVX2 - 1))


def environment_for_peers():
    """OpenCV and NumPy choose as they load, so this is for a new process. FFTW stays as built."""
    numpy = np.show_config("dicts")["SIMD Extensions"]["found"]
    opencv = [name.strip("*?") for name in cv2.getCPUFeaturesLine().split()]
    return {
        "NPY_DISABLE_CPU_FEATURES": " ".join(n for n in numpy if "AVX512" in n or n == "X86_V4"),
        "OPENCV_CPU_DISABLE": ",".join(name for name in opencv if "AVX512" in name),
        "OPENCV_IPP": "avx2",
    }

"""Correlation as a careful user of pyFFTW writes it."""

import math
import pickle

import cv2
import numpy as np
import pyfftw
from scipy import fft


def fast_shapes(shape, side):
    """Shapes that hold the mirrored frame. Which of the two is quicker depends on the size."""
    least = [length + side - 1 for length in shape]
    return {
        tuple(8 * pyfftw.next_fast_len(math.ceil(length / 8)) for length in least),
        tuple(16 * fft.next_fast_len(math.ceil(length / 16), real=True) for length in least),
    }


class WholeFrame:
    """Measured plans, kept spectra and kept buffers. Its results are views of those buffers."""

    def __init__(self, templates, padded, wisdom):
        self.side = templates.shape[1]
        self.frame = pyfftw.empty_aligned(padded, np.float32)
        half = (padded[0], padded[1] // 2 + 1)
        self.spectrum, self.product = (pyfftw.empty_aligned(half, np.complex64) for _ in range(2))
        self.results = [pyfftw.empty_aligned(padded, np.float32) for _ in templates]
        self._plan(wisdom)
        self.spectra = fft.rfft2(templates.astype(np.float32), padded, norm="forward").conj()

    def _plan(self, wisdom):
        """Measuring takes seconds, so the file `wisdom` keeps what it finds."""
        if wisdom.exists():
            pyfftw.import_wisdom(pickle.loads(wisdom.read_bytes()))
        flags = ("FFTW_MEASURE", "FFTW_DESTROY_INPUT")
        self.forward = pyfftw.FFTW(self.frame, self.spectrum, (0, 1), "FFTW_FORWARD", flags)
        self.inverse = pyfftw.FFTW(self.product, self.results[0], (0, 1), "FFTW_BACKWARD", flags)
        wisdom.write_bytes(pickle.dumps(pyfftw.export_wisdom()))

    def __call__(self, image):
        (rows, columns), lead = image.shape, self.side // 2
        below, right = np.subtract(self.frame.shape, image.shape) - lead
        pixels = np.asarray(image, np.float32)
        cv2.copyMakeBorder(pixels, lead, below, lead, right, cv2.BORDER_REFLECT, self.frame)
        self.forward.execute()
        for spectrum, result in zip(self.spectra, self.results, strict=True):
            np.multiply(self.spectrum, spectrum, out=self.product)
            self.inverse.update_arrays(self.product, result)
            self.inverse.execute()
        return [result[:rows, :columns] for result in self.results]

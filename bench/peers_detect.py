"""`faintly detect` as an OpenCV script: python peers_detect.py CHIPS.npy VIDEO OUTPUT.csv"""

import csv
import sys
from pathlib import Path

import cv2
import numpy as np
from peers import best_match, maxima


def detect(chips, video):
    side = chips.shape[1]
    threshold = 5 / side  # The NCC of white noise has a deviation of 1 / side.
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    frame = 0
    while (picture := capture.read()[1]) is not None:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(chips.dtype, copy=False)
        for y, x, score in zip(*maxima(best_match(grey, chips), threshold), strict=True):
            yield frame, x + side // 2, y + side // 2, side, side, score
        frame += 1


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with Path(sys.argv[3]).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["frame", "x", "y", "width", "height", "score"])
        writer.writerows(detect(np.load(sys.argv[1]), sys.argv[2]))

"""What a user has: a shell, and a camera that writes video."""

import contextlib
import os
import subprocess
import sys
from unittest import mock

import av
import numpy as np

from faintly.cli import main

FAINTLY = [sys.executable, "-m", "faintly"]


def run(folder, command):
    arguments = [*FAINTLY, *command.split()]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=False)


def call(folder, command):
    """The exit status of the command in this process, which saves starting another."""
    with contextlib.chdir(folder), mock.patch("sys.argv", ["faintly", *command.split()]):
        try:
            main()
        except SystemExit as stop:
            return stop.code or 0


def succeed(folder, command):
    result = run(folder, command)
    assert result.returncode == 0, result.stderr
    return result


def as_bytes(frames):
    """The simulator's frames as an 8-bit camera would give them."""
    return np.clip(2 * (frames - 1000) + 100, 0, 255).astype(np.uint8)


def cut_short(path, share):
    os.truncate(path, int(share * path.stat().st_size))


def write_video(
    path, frames, codec="ffv1", pixel_format="gray", stamps=None, codec_options=(), **options
):
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, 25, {"g": "20", **dict(codec_options)})
        stream.cctx.height, stream.cctx.width = frames.shape[1:]
        stream.cctx.pix_fmt = pixel_format
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame(stream.cctx.width, stream.cctx.height, pixel_format)
            frame.pts = index if stamps is None else stamps[index]
            for plane in frame.planes:
                np.frombuffer(plane, pixels.dtype)[:] = 128
            rows = np.frombuffer(frame.planes[0], pixels.dtype).reshape(stream.cctx.height, -1)
            rows[:, : stream.cctx.width] = pixels
            container.mux(stream.encode(frame))
        container.mux(stream.encode())

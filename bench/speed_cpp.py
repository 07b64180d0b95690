"""The program in `cpp/`, as a rival like any other."""

import functools
import shutil
import subprocess
import sys
import tempfile
import weakref
from pathlib import Path

import numpy as np
from speed_cases import KEPT
from timing import Seconds


@functools.cache
def program():
    """Builds it, with the library as it is now."""
    print("Building the C++ program", file=sys.stderr)
    source = Path(__file__).with_name("cpp")
    # pip's Ninja is beside Python, which need not be on the path.
    ninja = shutil.which("ninja") or Path(sys.executable).with_name("ninja")
    settings = [f"-DCMAKE_MAKE_PROGRAM={ninja}", "-DCMAKE_BUILD_TYPE=Release"]
    for arguments in (
        ["-S", source, "-B", KEPT, "-G", "Ninja", *settings],
        ["--build", KEPT],
    ):
        done = subprocess.run([sys.executable, "-m", "cmake", *arguments], capture_output=True)
        if done.returncode:
            sys.exit((done.stdout + done.stderr).decode())
    return KEPT / "faintly_speed"


class Cpp:
    """A job in C++, on named inputs: stacks of planes, or a detector.

    After each call, `allocations` and `result` are that call's.
    """

    def __init__(self, job, inputs, threads=1):
        with tempfile.TemporaryDirectory() as folder:
            for name, value in inputs.items():
                _write(Path(folder, name), value)
            self._process = subprocess.Popen(
                [program(), job, folder, str(threads)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
            )
            weakref.finalize(self, self._process.communicate)
            self()

    def __call__(self):
        self._process.stdin.write(b"\n")
        seconds, self.allocations, self.result = map(float, self._process.stdout.readline().split())
        return Seconds(seconds)


def _write(path, value):
    if not isinstance(value, np.ndarray):
        value.save(path)
        return
    planes = value.reshape(-1, *value.shape[-2:])
    path.write_bytes(np.int32(planes.shape).tobytes() + planes.tobytes())

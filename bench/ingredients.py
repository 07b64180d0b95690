"""What each part of the default detector adds: average precision with that part left out."""

import argparse
import contextlib
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from accuracy import TOP, evaluate
from scenes import SCENES

import faintly as ft
from faintly.training import choice, footage, templates


def no_backgrounds(frame, count, indices, threads):
    return ((index, None) for index in indices)


def only_the_mean(self, examples):
    return examples.mean(np.arange(len(examples.chips)))


COMPLETE = choice.Rehearsal.complete


def unchecked(self, examples, appearances, verify):
    return COMPLETE(self, examples, appearances, False)


WITHOUT = {
    "nothing": contextlib.nullcontext,
    "background": lambda: mock.patch.object(footage, "_backgrounds", no_backgrounds),
    "check": lambda: mock.patch.object(choice.Rehearsal, "complete", unchecked),
    "change": lambda: mock.patch.object(choice, "_add_change"),
    "sizes, poses": lambda: mock.patch.object(choice.Rehearsal, "choose_bank", only_the_mean),
    "alignment": lambda: mock.patch.object(templates.Examples, "_offsets", return_value=0),
    "noisy rehearsal": lambda: mock.patch.object(choice, "_NOISY_CLARITIES", ()),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--tuning", action="store_true", help="score the frames kept for tuning")
    arguments = parser.parse_args()
    rows = []
    for name in (
        "drone stills",
        "drone stills, noise 20",
        "walkers, half size",
        "walkers, half size, noise 150",
        "particles, noise 30",
        "moving camera",
    ):
        for seed in range(arguments.draws):
            scene = SCENES[name](arguments.data, seed, arguments.tuning)
            top = max(TOP, 3 * len(scene.truth) // len(scene.frames))
            for part, leave_out in WITHOUT.items():
                with leave_out():
                    detector = ft.train(scene.training, scene.examples, quiet=True)
                rows.append(
                    (
                        name,
                        part,
                        evaluate(detector.detect(scene.frames, top=top), scene).average_precision,
                    )
                )
                if part == "nothing":
                    stills = detector.detect(scene.frames, top=top, stills=True)
                    rows.append((name, "other frames", evaluate(stills, scene).average_precision))
    table = pd.DataFrame(rows, columns=["scene", "without", "precision"])
    print(table.pivot_table("precision", "without", "scene", sort=False).round(3).to_string())


if __name__ == "__main__":
    main()

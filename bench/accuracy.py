"""Average precision on real scenes with default settings, beside the best of several peers."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import peers
from scenes import SCENES

import faintly as ft

TOP = 100


def run_peers(scene, top):
    box = scene.examples.width.median(), scene.examples.height.median()
    # A box that is tight round a spot holds no edge, so the peers also get chips with a margin.
    for margin in (0, 0.3):
        chips = peers.cut_chips(scene.training, scene.examples, margin)
        mean = [np.mean(chips, axis=0)]
        yield "NCC, mean chip", peers.detect(scene.frames, mean, box, top=top)
        yield "NCC, 8 chips", peers.detect(scene.frames, chips[:8], box, top=top)
        yield "TM_CCOEFF", peers.detect(scene.frames, mean, box, cv2.TM_CCOEFF, top)
        if scene.video:
            training, frames = (
                np.array(each) - np.median(each[:: 1 + len(each) // 60], axis=0)
                for each in (scene.training, scene.frames)
            )
            mean = [np.mean(peers.cut_chips(training, scene.examples, margin), axis=0)]
            yield "TM_CCOEFF, less median", peers.detect(frames, mean, box, cv2.TM_CCOEFF, top)
    if scene.spot_diameter:
        import trackpy

        for size in (1, 2):
            spots = [
                trackpy.locate(
                    frame.max() - frame,
                    scene.spot_diameter,
                    noise_size=size,
                    separation=7,
                    characterize=False,
                ).assign(frame=index)
                for index, frame in enumerate(scene.frames)
            ]
            yield "trackpy", pd.concat(spots).rename(columns={"mass": "score"})


def evaluate(found, scene):
    return ft.evaluate(
        found,
        scene.truth,
        scene.radius,
        frames=scene.scored or range(len(scene.frames)),
        match_labels=False,
    )


def measure(scene, with_peers=True):
    """One row of results, and the detections' curve."""
    top = max(TOP, 3 * len(scene.truth) // len(scene.frames))
    start = time.perf_counter()
    detector = ft.train(scene.training, scene.examples, quiet=True)
    row = {"train s": time.perf_counter() - start}
    found = detector.detect(scene.frames, top=top)
    result = evaluate(found, scene)
    row["detect"] = result.average_precision
    row["stream"] = evaluate(
        ft.tabulate(detector.stream(scene.frames, top=top)), scene
    ).average_precision
    row["default F1"] = evaluate(found[found.probability >= 0.5], scene).f1
    row["best F1"] = result.curve.f1.max()
    for name, theirs in run_peers(scene, top) if with_peers else ():
        row[name] = max(row.get(name, 0), evaluate(theirs, scene).average_precision)
    return row, reliability(result), detector.summary


def reliability(result):
    """By band of probability: the detections, the sum of their probabilities, and the hits."""
    hits = np.rint(result.curve.recall * (result.hits + result.misses))
    kept = hits + np.rint(result.curve.false_alarms_per_frame * result.frames)
    probability = 1 / (1 + np.exp(-result.curve.score.clip(-30, 30)))
    counts = np.diff(kept, prepend=0)
    table = pd.DataFrame(
        {"count": counts, "promised": counts * probability, "hits": np.diff(hits, prepend=0)}
    )
    return table.groupby(np.digitize(probability, [0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97])).sum()


def plot(bands, path):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
    axes.plot([0, 1], [0, 1], color="0.7", linestyle=":")
    for name, tables in bands.items():
        table = pd.concat(tables).groupby(level=0).sum().query("count >= 15")
        axes.plot(
            table.promised / table["count"],
            table.hits / table["count"],
            "o-",
            label=name,
            markersize=4,
        )
    axes.set(xlabel="probability", ylabel="share that is right", aspect="equal")
    figure.legend(loc="outside right center", frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("--draws", type=int, default=3, help="random draws of the examples")
    parser.add_argument("--tuning", action="store_true", help="score the frames kept for tuning")
    parser.add_argument("--plot", type=Path, default=Path(__file__).parent / "out/reliability.png")
    arguments = parser.parse_args()

    rows, bands = {}, {}
    for name, make in SCENES.items():
        draws = range(1 if name == "possum" else arguments.draws)
        results, bands[name], summaries = zip(
            *(measure(make(arguments.data, seed, arguments.tuning)) for seed in draws), strict=True
        )
        rows[name] = pd.DataFrame(results).mean()
        print(name, *summaries, sep="\n  ", flush=True)
    table = pd.DataFrame(rows).T
    theirs = table.drop(columns=["train s", "detect", "stream", "default F1", "best F1"])
    print(table.assign(ratio=table.detect / theirs.max(axis=1)).round(3).to_string())
    plot(bands, arguments.plot)


if __name__ == "__main__":
    main()

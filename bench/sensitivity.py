"""How much less signal than OpenCV's NCC is needed, on simulated noise-limited video.

Each video is 128x128: 40 frames at 20 dB, in which 40 boxes are marked, then 80 at the SNR under
test. A hit is within 3 pixels. The first 10 test frames and 7 pixels of border are not scored, and
one threshold serves all videos. The defaults were tuned on seeds below 100.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import peers

import faintly as ft

CLEAR, TESTED, SETTLING, SIDE, BORDER = 40, 80, 10, 128, 7
LEVELS = [6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20]


def video(seed, snr, backgrounds):
    background = backgrounds[seed % len(backgrounds)] if backgrounds else None
    levels = [20] * CLEAR + [snr] * TESTED
    frames, truth = ft.simulate(len(levels), snr=levels, seed=seed, background=background)
    examples = inside(truth[truth.frame < CLEAR]).sample(40, random_state=seed)
    later = truth[truth.frame >= CLEAR]
    return frames[:CLEAR], examples, frames[CLEAR:], later.assign(frame=later.frame - CLEAR)


def standing_video(seed, snr, backgrounds):
    """Trained on moving objects as before. Then two never move, one stops halfway and one moves."""
    clear, examples, *_ = video(seed, snr, backgrounds)
    background = backgrounds[seed % len(backgrounds)] if backgrounds else None
    frames, truths = (
        ft.simulate(TESTED, snr=snr, objects=0, seed=seed, background=background).frames,
        [],
    )
    for slot, last in enumerate([0, 0, TESTED // 2, TESTED]):
        alone, truth = ft.simulate(
            TESTED, snr=np.inf, objects=1, clutter=0, seed=1000 * seed + slot
        )
        shown = np.minimum(np.arange(TESTED), last)
        frames += alone[shown] - alone.min()
        times = pd.DataFrame({"frame": range(TESTED), "shown": shown})
        truths.append(times.merge(truth.rename(columns={"frame": "shown"})))
    return clear, examples, frames, pd.concat(truths, ignore_index=True)


def inside(table, border=BORDER):
    return table[
        table.x.between(border, SIDE - 1 - border) & table.y.between(border, SIDE - 1 - border)
    ]


def scored(found, truth):
    """Leaves out the border, with the detections that belong to its objects, and the start."""
    edge = truth.drop(inside(truth).index)
    pairs = found.reset_index().merge(edge, on="frame", suffixes=("", "_edge"))
    near = np.hypot(pairs.x - pairs.x_edge, pairs.y - pairs.y_edge) <= 3
    found = inside(found.drop(pairs["index"][near].unique()), BORDER - 2)
    return found[found.frame >= SETTLING], inside(truth[truth.frame >= SETTLING])


def pooled(runs):
    found, truth = (
        pd.concat([part.assign(file=index) for index, part in enumerate(parts)])
        for parts in zip(*runs, strict=True)
    )
    return ft.evaluate(found, truth, 3, frames=range(SETTLING, TESTED))


def peaks_by_frame(planes, threshold):
    tables = [ft.peaks(plane, threshold).assign(frame=index) for index, plane in enumerate(planes)]
    return pd.concat(tables, ignore_index=True)


def thesis(clear, examples, labelled_frames, labels, frames):
    """PSR in single frames, and the pointwise recursion on it with fitted distributions."""
    chip = np.mean(peers.cut_chips(clear, examples, 0.3), axis=0)
    bank = ft.Bank([ft.Filter(chip - chip.mean(), "psr", outer=20, inner=4)])
    # As in the thesis, the distributions come from labelled video that is like the test's.
    scores = [bank.score(frame) for frame in frames]
    distributions = ft.ScoreDistributions.fit(map(bank.score, labelled_frames), labels)
    taps = np.exp(-(np.arange(-4, 5) ** 2) / (2 * 1.7**2))
    accumulator = ft.Accumulator([np.outer(taps, taps) / taps.sum() ** 2])
    posteriors = [accumulator.update(distributions.log_ratios(each))[0] for each in scores]
    occupied = [
        -ft.correlate(np.log1p(-np.minimum(q, 0.999999)), np.ones((7, 7))) for q in posteriors
    ]
    return peaks_by_frame([each[0] for each in scores], 2), peaks_by_frame(occupied, 0.003)


def sweep(make, seeds, backgrounds, levels=LEVELS, with_peers=True):
    results = {}
    detectors = {}
    for snr in levels:
        runs = {}
        for seed in seeds:
            clear, examples, frames, truth = make(seed, snr, backgrounds)
            if seed not in detectors:
                detectors[seed] = ft.train(clear, examples, quiet=True)
            detector = detectors[seed]
            found = {
                "faintly, detect": detector.detect(frames, top=12),
                "faintly, stream": ft.tabulate(detector.stream(frames, top=12)),
            }
            if with_peers:
                found["faintly, stills"] = detector.detect(frames, top=12, stills=True)
                for margin in (0, 0.3, 0.6):
                    chip = np.mean(peers.cut_chips(clear, examples, margin), axis=0)
                    found[f"OpenCV NCC, margin {margin}"] = peers.detect(frames, [chip], (10, 10))
            for name, table in found.items():
                runs.setdefault(name, []).append(scored(table, truth))
        results[snr] = {name: pooled(each) for name, each in runs.items()}
    return results


def needs(recalls, goal):
    """The SNR from which the recall stays above the goal."""
    worst_above = recalls[::-1].cummin()[::-1]
    return np.interp(goal, worst_above, recalls.index, left=np.nan, right=np.nan)


def thesis_claim(seeds, backgrounds, snr=12):
    runs = []
    for seed in seeds:
        clear, examples, frames, truth = video(seed, snr, backgrounds)
        *_, other_frames, other_truth = video(seed + 1000, snr, backgrounds)
        runs.append(
            [
                scored(found, truth)
                for found in thesis(clear, examples, other_frames, other_truth, frames)
            ]
        )
    print(f"\nFalse alarms per frame at {snr} dB, at equal recall")
    results = dict(
        zip(["single frames", "plain recursion"], map(pooled, zip(*runs, strict=True)), strict=True)
    )
    table = {
        name: {goal: each.false_alarms_at(goal) for goal in (0.7, 0.8, 0.9)}
        for name, each in results.items()
    }
    print(pd.DataFrame(table).round(3).to_string())


def report(title, results):
    def table(measure):
        return pd.DataFrame(
            {
                snr: {name: measure(each) for name, each in row.items()}
                for snr, row in results.items()
            }
        )

    recalls = table(lambda each: each.recall_at(0.1))
    print(f"\n{title}: recall at 0.1 false alarms per frame, by SNR in dB")
    print(recalls.round(3).to_string())
    print("The SNR that is needed for a recall of")
    goals = {goal: recalls.apply(needs, axis=1, goal=goal) for goal in (0.7, 0.8, 0.9)}
    print(pd.DataFrame(goals).round(1).to_string())
    print("F1 at the best threshold less that at the default")
    print(table(default_loss).filter(like="faintly", axis=0).round(2).to_string())


def default_loss(result):
    kept = result.curve.f1[result.curve.score >= 0]
    return result.curve.f1.max() - (kept.iloc[-1] if len(kept) else 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backgrounds", type=Path, help="a folder of photographs to use as ground")
    parser.add_argument("--seeds", type=int, nargs=2, default=(100, 124))
    arguments = parser.parse_args()
    backgrounds = list(ft.read(arguments.backgrounds)) if arguments.backgrounds else None
    seeds = range(*arguments.seeds)

    report("Moving objects", sweep(video, seeds, backgrounds))
    report(
        "Three of four objects stand",
        sweep(standing_video, seeds, backgrounds, [8, 12, 16, 20, 30]),
    )
    thesis_claim(seeds, backgrounds)
    detector = ft.train(*video(seeds[0], 20, backgrounds)[:2], quiet=True)
    for shape in ((SIDE, SIDE), (512, 640)):
        random = np.random.default_rng(seeds[0])
        frames = (random.standard_normal(shape, np.float32) for _ in range(10_000))
        print(f"10,000 noise frames, {shape[1]}x{shape[0]}: {len(detector.detect(frames))} found")


if __name__ == "__main__":
    main()

import os
import signal

import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal
from user import as_bytes, cut_short, succeed, write_video

import faintly as ft


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("cluster") / "long.mkv"
    write_video(path, as_bytes(ft.simulate(2400, (96, 96), snr=14, seed=4).frames))
    return path


def test_stretches_give_one_process_s_result_within_the_stated_tolerance(client, detector, video):
    found, errors = ft.detect_many(detector, video, client=client, stretch=400)
    alone = detector.detect(video)
    assert errors == []
    assert len(alone) > 3000
    assert_frame_equal(found[found.frame < 400], alone[alone.frame < 400])
    agreement = ft.evaluate(found, alone, 0.5)
    assert min(agreement.precision, agreement.recall) > 0.99


def test_a_killed_worker_loses_nothing_and_doubles_nothing(client, detector, video):
    expected = ft.detect_many(detector, video, client=client, stretch=200).found
    pieces = ft.search(detector, video, client=client, stretch=200)
    first = next(pieces)
    busy = next(worker for worker, tasks in client.processing().items() if tasks)
    os.kill(client.run(os.getpid, workers=[busy])[busy], signal.SIGKILL)
    pieces = [first, *pieces]
    assert [frame for piece in pieces for frame in piece.frames] == list(range(2400))
    assert_frame_equal(ft.tabulate_pieces(pieces), expected)
    client.wait_for_workers(2)


def test_damage_ends_a_recording_where_one_process_would_stop(client, detector, video, tmp_path):
    (tmp_path / "cut.mkv").write_bytes(video.read_bytes())
    cut_short(tmp_path / "cut.mkv", 0.2)
    (tmp_path / "empty.mkv").touch()
    found, errors = ft.detect_many(detector, tmp_path, client=client, stretch=200)
    alone = ft.detect_many(detector, tmp_path)
    assert len(errors) == 2
    assert errors == alone.errors
    assert found.frame.max() == alone.found.frame.max()


def test_the_command_runs_on_a_scheduler_and_resumes(client, detector, video):
    detector.save(video.parent / "model.json")
    command = "detect model.json long.mkv --frames 50:150"
    on_cluster = f"{command} --scheduler {client.scheduler.address}"
    assert succeed(video.parent, on_cluster).stdout == succeed(video.parent, command).stdout
    assert "Skipped" in succeed(video.parent, on_cluster).stderr

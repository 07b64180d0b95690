"""What a video's packets tell without being decoded, which is far quicker."""

from typing import NamedTuple

import av

# Containers whose time stamps name a frame exactly, so that seeking is safe.
_SEEKABLE = {"mov", "matroska"}
_LONGEST_PACKET_HEADER = 256


class Packets(NamedTuple):
    frames: int
    rate: float | None
    stamps: list[int]
    """Each frame's time stamp, or none if they cannot be trusted."""
    tick: float
    """A time stamp's unit, in seconds."""
    seekable: bool
    cut_short: bool
    lost_at: int | None
    """The first of some frames that are missing from the middle."""


def survey(container: "av.container.InputContainer") -> Packets:
    """Demuxers step over damage, and take a file that stops early for one that is over."""
    video = container.streams.video[0]
    kind = container.format.name.split(",")[0]
    times: list[int | None] = []
    seconds, reach, broken, skipped_at = 0.0, 0, False, None
    try:
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            # Only AVI states the video's own length. Elsewhere the sound may outlast it.
            if stamp is not None and packet.time_base and (kind != "avi" or packet.stream is video):
                seconds = max(seconds, (stamp + (packet.duration or 0)) * float(packet.time_base))
            if times and skipped_at is None and (packet.pos or 0) > reach + _LONGEST_PACKET_HEADER:
                skipped_at = len(times)
            reach = max(reach, packet.pos or 0) + packet.size
            if packet.stream is video and packet.size and not packet.is_discard:
                times.append(packet.pts)
                broken = packet.is_corrupt
    except av.FFmpegError:
        broken = True

    rate, tick = float(video.average_rate or 0), float(video.time_base or 0)
    stamps = sorted({time for time in times if time is not None})
    trusted = len(stamps) == len(times) > 0
    promised = (container.duration or 0) / av.time_base if kind in _SEEKABLE else 0
    lost = False
    if kind == "avi":
        promised = video.frames * tick
        lost = not broken and seconds < promised - 1.5 * tick
    elif kind == "matroska" and trusted:
        lost = len(stamps) < (stamps[-1] - stamps[0]) * tick * rate + 0.5
    return Packets(
        frames=len(times),
        rate=rate or None,
        stamps=stamps if trusted else [],
        tick=tick,
        seekable=trusted and kind in _SEEKABLE,
        cut_short=broken or seconds < promised - 0.1 - 2 / (rate or 1),
        # Too few frames alone is a changing frame rate, and skipped bytes alone are an index.
        lost_at=skipped_at if lost else None,
    )

"""What a video's packets tell without being decoded, which is far quicker."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice
from typing import NamedTuple, TypeVar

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
    entries: list[int]
    """The time stamps of the keyframes that can be sought."""
    start: int | None
    """That of the first keyframe, if the recording began between two."""
    cut_short: bool
    lost_at: int | None
    """The first of some frames that are missing from the middle."""


class _Header(NamedTuple):
    pts: int | None
    is_keyframe: bool
    is_discard: bool


Packet = TypeVar("Packet", _Header, "av.Packet[av.VideoStream]")


def from_keyframe(packets: Iterable[Packet], stamp: int | None) -> Iterator[Packet]:
    """A keyframe and what follows, less the frames shown before it, which need earlier ones."""
    rest = iter(packets)
    if stamp is not None:
        yield from islice((each for each in rest if each.is_keyframe and each.pts == stamp), 1)
        rest = dropwhile(lambda each: each.pts is not None and each.pts < stamp, rest)
    yield from rest


def survey(container: "av.container.InputContainer") -> Packets:
    """Demuxers step over damage, and take a file that stops early for one that is over."""
    video = container.streams.video[0]
    kind = container.format.name.split(",")[0]
    headers: list[_Header] = []
    seconds, reach, broken, skipped_at = 0.0, 0, False, None
    try:
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            # Only AVI states the video's own length. Elsewhere the sound may outlast it.
            if stamp is not None and packet.time_base and (kind != "avi" or packet.stream is video):
                seconds = max(seconds, (stamp + (packet.duration or 0)) * float(packet.time_base))
            skips = (packet.pos or 0) > reach + _LONGEST_PACKET_HEADER
            if headers and skipped_at is None and skips:
                skipped_at = len(headers)
            reach = max(reach, packet.pos or 0) + packet.size
            if packet.stream is video and packet.size:
                headers.append(_Header(packet.pts, packet.is_keyframe, packet.is_discard))
                broken = packet.is_corrupt
    except av.FFmpegError:
        broken = True

    keys = [each.pts for each in headers if each.is_keyframe]
    start = keys[0] if keys and not headers[0].is_keyframe else None
    times = [each.pts for each in from_keyframe(headers, start) if not each.is_discard]
    rate, tick = float(video.average_rate or 0), float(video.time_base or 0)
    stamps = sorted({time for time in times if time is not None})
    trusted = len(stamps) == len(times) > 0
    seekable = trusted and kind in _SEEKABLE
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
        entries=sorted(key for key in keys[1:] if key is not None) if seekable else [],
        start=start,
        cut_short=broken or seconds < promised - 0.1 - 2 / (rate or 1),
        # Too few frames alone is a changing frame rate, and skipped bytes alone are an index.
        lost_at=max(skipped_at - len(headers) + len(times), 0) if lost and skipped_at else None,
    )

"""What a video's packets tell without being decoded, which is far quicker."""

from collections.abc import Callable, Iterable, Iterator
from itertools import dropwhile, islice, pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple, TypeVar

import av

# Containers whose time stamps name a frame exactly, so that seeking is safe.
_SEEKABLE = {"mov", "matroska"}
_LONGEST_PACKET_HEADER = 256
_EMPTY_AVI_CHUNK = 8  # Bytes. One stands for each tick without a frame.
_MATROSKA_SEGMENT = bytes.fromhex("18538067")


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
    """That of the first keyframe, if what is shown before it cannot be decoded."""
    cut_short: bool
    lost_at: int | None
    """The first frame that may be missing, or made from one that is."""


class _Header(NamedTuple):
    pts: int | None
    dts: int | None
    is_keyframe: bool
    is_discard: bool
    is_corrupt: bool
    follows_gap: bool
    """Whether the demuxer stepped over bytes to reach it."""


Packet = TypeVar("Packet", _Header, "av.Packet[av.VideoStream]")


def from_keyframe(packets: Iterable[Packet], stamp: int | None) -> Iterator[Packet]:
    """A keyframe and what follows, less the frames shown before it, which need earlier ones."""
    rest = iter(packets)
    if stamp is not None:
        yield from islice((each for each in rest if each.is_keyframe and each.pts == stamp), 1)
        rest = dropwhile(lambda each: each.pts is not None and each.pts < stamp, rest)
    yield from rest


def survey(
    container: "av.container.InputContainer", first_shown: Callable[[], int | None]
) -> Packets:
    """Demuxers step over damage, and take a file that stops early for one that is over.

    `first_shown` decodes the first frame, and gives its time stamp.
    """
    video = container.streams.video[0]
    kind = container.format.name.split(",")[0]
    headers, seconds, broken = _demux(container, kind)
    keys = [each.pts for each in headers if each.is_keyframe]
    start = _start(headers, keys[0], first_shown) if keys else None

    def times_before(end: int) -> list[int | None]:
        shown = (each for each in from_keyframe(headers[:end], start) if not each.is_discard)
        return [each.dts if kind == "avi" else each.pts for each in shown]

    times = times_before(len(headers))
    stamps = sorted({time for time in times if time is not None})
    # FFmpeg makes up 25 frames a second for a bare stream, and gives AVI one for each tick.
    bare = bool(container.format.flags & av.format.Flags.no_timestamps.value)
    rate = float((video.codec_rate if bare else video.average_rate) or 0)
    tick = float(video.time_base or 0)
    trusted = len(stamps) == len(times) > 0 and bool(rate or not bare)
    step = median_low([later - earlier for earlier, later in pairwise(stamps)] or [0])
    if trusted and step and (bare or kind == "avi" or not rate):
        rate = 1 / (step * tick)

    # Too few frames alone is a changing frame rate, and skipped bytes alone are an index.
    if kind == "matroska":
        cut_short = broken or _lacks_its_end(Path(container.name))
        too_few = trusted and len(stamps) < (stamps[-1] - stamps[0]) * tick * rate + 0.5
    else:
        stated = {"avi": video.frames * tick, "mov": (container.duration or 0) / av.time_base}
        missing = stated.get(kind, 0) - seconds
        cut_short = broken or missing > 0.1 + 2 / (rate or 1)
        too_few = kind == "avi" and not broken and missing > 1.5 * tick

    lost_at = None
    if (loss := _first_loss(headers, step, too_few)) < len(headers) or cut_short:
        # Packets are not in the order of showing, so a lost one may belong among the last few.
        last = headers[loss - 1].dts if loss else None
        lost_at = sum(last is None or time is None or time <= last for time in times_before(loss))
    seekable = trusted and kind in _SEEKABLE
    return Packets(
        frames=len(times),
        rate=rate or None,
        stamps=stamps if trusted else [],
        tick=tick,
        entries=sorted(key for key in keys[1:] if key is not None) if seekable else [],
        start=start,
        cut_short=cut_short,
        lost_at=lost_at,
    )


def _demux(
    container: "av.container.InputContainer", kind: str
) -> tuple[list[_Header], float, bool]:
    """The video's packets, the time at which the file ends, and whether it breaks off."""
    video = container.streams.video[0]
    headers: list[_Header] = []
    seconds, reach, skipped = 0.0, 0, 0
    try:
        for packet in container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            # Only AVI states the video's own length. Elsewhere the sound may outlast it.
            if stamp is not None and packet.time_base and (kind != "avi" or packet.stream is video):
                seconds = max(seconds, (stamp + (packet.duration or 0)) * float(packet.time_base))
            skipped += max((packet.pos or 0) - reach - _LONGEST_PACKET_HEADER, 0)
            reach = max(reach, packet.pos or 0) + packet.size
            if packet.stream is video and packet.size:
                if kind == "avi" and headers:
                    skipped -= _EMPTY_AVI_CHUNK * ((packet.dts or 0) - (headers[-1].dts or 0))
                flags = packet.is_keyframe, packet.is_discard, packet.is_corrupt
                headers.append(
                    _Header(packet.pts, packet.dts, *flags, bool(headers) and skipped > 0)
                )
                skipped = 0
    except av.FFmpegError:
        return headers, seconds, True
    return headers, seconds, bool(headers) and headers[-1].is_corrupt


def _start(
    headers: list[_Header], key: int | None, first_shown: Callable[[], int | None]
) -> int | None:
    if key is None or not headers[0].is_keyframe:
        return key
    # Frames that are shown before the first keyframe may need one from before the recording.
    leading = any(each.pts is not None and each.pts < key for each in headers[1:2])
    return key if leading and (shown := first_shown()) is not None and shown >= key else None


def _first_loss(headers: list[_Header], step: int, too_few: bool) -> int:
    """How many packets come before any damage. `step` is the usual time between two."""
    for index, header in enumerate(headers):
        if header.follows_gap and too_few:
            return index
        if header.is_corrupt:
            # MPEG-TS also flags where two files were joined: at a keyframe, or with no time lost.
            near = headers[index : index + 3]
            elapsed = (near[-1].dts or 0) - (header.dts or 0)
            if not (any(each.is_keyframe for each in near[1:]) or 0 < elapsed < 2.5 * step):
                return index
    return len(headers)


def _lacks_its_end(matroska: Path) -> bool:
    """FFmpeg does not tell whether the file is shorter than it says it is."""
    with matroska.open("rb") as file:
        before, _, field = file.read(256).partition(_MATROSKA_SEGMENT)
    # The first set bit tells the field's length. All ones after it mean that the size is unknown.
    length = 9 - int.from_bytes(field[:1]).bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(field[:length]) & unknown
    end = len(before) + len(_MATROSKA_SEGMENT) + length + size
    return size != unknown and matroska.stat().st_size < end

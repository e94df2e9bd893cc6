"""Frames on standard input and output."""

import os
import struct
import zlib
from collections.abc import Iterator

GREETING, REQUEST, REPLY = 2, 3, 4
FRAME_LIMIT = 0xFFFF

_MARKER = b"\xf5"
# The escape itself comes first, and is undone last.
_ESCAPES = [(bytes([byte]), bytes([0xF6, byte ^ 0x20])) for byte in b"\xf6\xf5\n\r\x11\x13"]
_HEADER = struct.Struct("<BBHHH")
_CHECKSUM = struct.Struct("<I")
_MORE_PARTS, _MORE_REQUESTS = 1, 2


class Link:
    """Takes over both streams, so that whatever else is printed goes to standard error."""

    def __init__(self) -> None:
        self._input = os.dup(0)
        self._output = open(os.dup(1), "wb")  # noqa: SIM115 - it lasts as long as the process
        os.dup2(2, 1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def send(self, kind: int, sequence: int, message: bytes) -> None:
        for part, start in enumerate(range(0, len(message), FRAME_LIMIT)):
            payload = message[start : start + FRAME_LIMIT]
            flags = _MORE_PARTS if start + FRAME_LIMIT < len(message) else 0
            frame = _HEADER.pack(kind, flags, sequence, part, len(payload)) + payload
            frame += _CHECKSUM.pack(zlib.crc32(frame))
            for plain, escaped in _ESCAPES:
                frame = frame.replace(plain, escaped)
            self._output.write(_MARKER + frame)

    def flush(self) -> None:
        self._output.flush()

    def batches(self) -> Iterator[list[tuple[int, bytes]]]:
        """Each batch of requests with their sequence numbers, until the host is gone."""
        batch = []
        parts = []
        for frame in self._frames():
            kind, flags, sequence, _, _ = _HEADER.unpack_from(frame)
            if kind != REQUEST:
                continue
            parts.append(frame[_HEADER.size : -_CHECKSUM.size])
            if flags & _MORE_PARTS:
                continue
            batch.append((sequence, b"".join(parts)))
            parts = []
            if not flags & _MORE_REQUESTS:
                yield batch
                batch = []

    def _frames(self) -> Iterator[bytes]:
        unfinished = b""
        while received := os.read(self._input, 1 << 16):
            *whole, unfinished = (unfinished + received).split(_MARKER)
            for escaped in filter(None, whole):
                frame = _unescaped(escaped)
                if not _is_whole(frame):
                    raise OSError("a frame from the host is damaged")
                yield frame
            if _is_whole(last := _unescaped(unfinished)):
                unfinished = b""
                yield last


def _unescaped(frame: bytes) -> bytes:
    for plain, escaped in reversed(_ESCAPES):
        frame = frame.replace(escaped, plain)
    return frame


def _is_whole(frame: bytes) -> bool:
    end = len(frame) - _CHECKSUM.size
    return (
        end >= _HEADER.size
        and end == _HEADER.size + _HEADER.unpack_from(frame)[-1]
        and (zlib.crc32(frame[:end]),) == _CHECKSUM.unpack_from(frame, end)
    )

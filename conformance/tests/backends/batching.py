"""A backend written from docs/protocol.md alone: i32 SUB without activation, a batch at a time.

Its argument names what it does when a batch holds a row of 7 elements.
"""

import os
import struct
import sys
import time
import zlib

MODE = sys.argv[1]
ESCAPED = b"\xf6\xf5\n\r\x11\x13"


def varint(number):
    digits = bytearray()
    while number >= 0x80:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes(digits) + bytes([number])


def field(tag, value):
    if isinstance(value, int):
        value = varint(2 * value)
    return bytes([tag]) + varint(len(value)) + value


def fields(message):
    while message:
        length, size = 0, 0
        while True:
            size += 1
            length |= (message[size] & 0x7F) << 7 * (size - 1)
            if message[size] < 0x80:
                break
        yield message[0], message[1 + size : 1 + size + length]
        message = message[1 + size + length :]


def send(kind, sequence, payload, damage=0):
    frame = struct.pack("<BBHHH", kind, 0, sequence, 0, len(payload)) + payload
    frame += struct.pack("<I", zlib.crc32(frame) ^ damage)
    for byte in ESCAPED:
        frame = frame.replace(bytes([byte]), bytes([0xF6, byte ^ 0x20]))
    os.write(1, b"\xf5" + frame)


def read(count):
    got = bytearray()
    while len(got) < count:
        byte = sys.stdin.buffer.read(1) or sys.exit(0)
        got.append(sys.stdin.buffer.read(1)[0] ^ 0x20 if byte == b"\xf6" else byte[0])
    return bytes(got)


def read_batch():
    batch, payload = [], b""
    while True:
        read(1)
        _, flags, sequence, _, length = struct.unpack("<BBHHH", read(8))
        payload += read(length + 4)[:length]
        if flags & 1:
            continue
        batch.append(
            (sequence, [dict(fields(value)) for tag, value in fields(payload) if tag == 4])
        )
        payload = b""
        if not flags & 2:
            return batch


def is_unlucky(inputs):
    return len(inputs[0][8]) == 7 * 4


def answer(sequence, inputs):
    a, b = (memoryview(tensor[8]).cast("i") for tensor in inputs)
    data = struct.pack(f"<{len(a)}i", *(x - y for x, y in zip(a, b, strict=True)))
    output = field(1, b"i32") + field(3, inputs[0][3]) + field(8, data) + field(99, b"optional")
    if is_unlucky(inputs) and MODE == "report-crash":
        send(4, sequence, field(1, 5) + field(2, b"hard fault at 0x1234"))
    else:
        damage = is_unlucky(inputs) and MODE == "bad-checksum"
        send(4, sequence, field(4, output) + field(1, 0), damage)


def main():
    entry = field(1, b"tfl.sub") + field(2, b"i32") + field(3, b"broadcast=0, activation = 0")
    version = field(1, 2 if MODE == "newer" else 1)
    os.write(1, b"a banner before the greeting\n")
    send(2, 0, version + field(3, 32) + field(4, 300) + field(9, 1) + field(10, entry))
    while True:
        batch = read_batch()
        print("batch of", len(batch), file=sys.stderr)
        if any(is_unlucky(inputs) for _, inputs in batch):
            if MODE == "crash" or (MODE == "crash-in-company" and len(batch) > 1):
                os.abort()
            if MODE == "hang":
                time.sleep(60)
        for request in reversed(batch):
            answer(*request)


main()

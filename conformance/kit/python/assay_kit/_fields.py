"""The tagged fields that messages are made of."""

from collections.abc import Iterable

Fields = dict[int, list[bytes]]


def read_fields(message: bytes) -> Fields:
    fields: Fields = {}
    at = 0
    while at < len(message):
        tag = message[at]
        length = message[at + 1]
        # Most numbers are one byte, and not worth a call.
        length, at = (length, at + 2) if length < 0x80 else _read_number(message, at + 1)
        fields.setdefault(tag, []).append(message[at : at + length])
        at += length
    return fields


def read_integers(value: bytes) -> list[int]:
    integers = []
    at = 0
    while at < len(value):
        zigzag, at = (value[at], at + 1) if value[at] < 0x80 else _read_number(value, at)
        integers.append(zigzag >> 1 ^ -(zigzag & 1))
    return integers


def field(tag: int, value: bytes) -> bytes:
    if len(value) < 0x80:
        return bytes((tag, len(value))) + value
    return bytes([tag]) + _number(len(value)) + value


def text_field(tag: int, text: str) -> bytes:
    return field(tag, text.encode(errors="replace"))


def integers_field(tag: int, integers: Iterable[int]) -> bytes:
    return field(tag, b"".join(_number(n << 1 ^ -(n < 0)) for n in map(int, integers)))


def _read_number(message: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while (byte := message[at]) >= 0x80:
        number |= (byte & 0x7F) << shift
        shift += 7
        at += 1
    return number | byte << shift, at + 1


def _number(number: int) -> bytes:
    digits = bytearray()
    while number >= 0x80:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    digits.append(number)
    return bytes(digits)

"""From what a function answers to the fields of a reply."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import DTYPES, Call, Result, Rows
from ._fields import field, integers_field, text_field
from ._tags import ReplyTag, TensorTag

_LOGGED_LINES = 8


class Status(IntEnum):
    COMPUTED = 0
    REJECTED = 1
    UNSUPPORTED = 2
    MISUSE = 6
    CRASHED = 7


class Misuse(Exception):
    """The function's answer is not one that the kit takes."""


def start_of_run(run: int) -> bytes:
    return integers_field(ReplyTag.RUN, [run])


def with_results(results: bytes) -> bytes:
    return integers_field(ReplyTag.STATUS, [Status.COMPUTED]) + results


def without_result(status: Status, message: str, log: str = "") -> bytes:
    last_lines = "\n".join(log.strip().splitlines()[-_LOGGED_LINES:])
    return (
        integers_field(ReplyTag.STATUS, [status])
        + text_field(ReplyTag.MESSAGE, message)
        + text_field(ReplyTag.LOG, last_lines)
    )


def fields_of(call: Call, result: Result) -> bytes:
    if isinstance(result, str):
        return text_field(ReplyTag.TEXT, result)
    if isinstance(result, Rows):
        return b"".join(integers_field(ReplyTag.ROW, row) for row in result.rows)
    outputs = b""
    for position, output in enumerate(result if isinstance(result, tuple) else (result,)):
        if not isinstance(output, np.ndarray | np.generic):
            raise Misuse(f"it returned {type(output).__name__}, not an array")
        array = np.asarray(output)
        name = _type_name(call, position, array)
        if not name:
            raise Misuse(f"it returned an array of {array.dtype}")
        tensor = text_field(TensorTag.TYPE, name) + integers_field(TensorTag.SHAPE, array.shape)
        outputs += field(ReplyTag.OUTPUT, tensor + field(TensorTag.DATA, array.tobytes()))
    return outputs


def _type_name(call: Call, position: int, array: NDArray[Any]) -> str | None:
    for wanted in call.outputs[position : position + 1]:
        if wanted.dtype == array.dtype:
            return wanted.type
    return next((name for name, dtype in DTYPES.items() if dtype == array.dtype), None)

"""What a backend's function is given, and what it may answer."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fields import Fields, read_fields, read_integers
from ._memory import sealed_copy
from ._tags import AttributeTag, RequestTag, TensorTag

DTYPES: dict[str, np.dtype[Any]] = {
    "i1": np.dtype(bool),
    **{f"i{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{f"si{bits}": np.dtype(f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"f{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
    "index": np.dtype(np.int64),
}

_FILL = b"\xa5"


class Rejected(Exception):
    """Raise it for a case that is invalid."""


class Declined(Exception):
    """Raise it for a case that you do not do. Only an `extended` one may be declined."""


@dataclass(frozen=True)
class Rows:
    """The result of an op that answers with rows of integers."""

    rows: list[list[int]]


Result = NDArray[Any] | np.generic | tuple[NDArray[Any], ...] | str | Rows


def _integers(fields: Fields, tag: int) -> list[int]:
    return read_integers(fields[tag][0]) if tag in fields else []


def _float32(bits: int) -> float:
    return float(struct.unpack("<f", struct.pack("<I", bits))[0])


class Output:
    """The form of a tensor. The outputs of an invalid case have the shape ()."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        #: As in MLIR: "i8", "ui8", "f32".
        self.type: str = fields[TensorTag.TYPE][0].decode()
        self.shape: tuple[int, ...] = tuple(_integers(fields, TensorTag.SHAPE))

    @property
    def dtype(self) -> np.dtype[Any]:
        """A type that NumPy lacks, such as bf16, comes as the bits of its lanes."""
        if self.type in DTYPES:
            return DTYPES[self.type]
        size = _integers(self._fields, TensorTag.ELEMENT_SIZE)[0]
        return np.dtype(f"u{size}" if size <= 8 else f"V{size}")

    @property
    def scales(self) -> list[float]:
        return [_float32(bits) for bits in _integers(self._fields, TensorTag.SCALES)]

    @property
    def zero_points(self) -> list[int]:
        return _integers(self._fields, TensorTag.ZERO_POINTS)

    @property
    def scale(self) -> float:
        """This and zero_point are 0 unless there is exactly one scale."""
        return self.scales[0] if len(self.scales) == 1 else 0.0

    @property
    def zero_point(self) -> int:
        return self.zero_points[0] if len(self.zero_points) == 1 else 0

    @property
    def axis(self) -> int | None:
        """Of per-axis scales."""
        return next(iter(_integers(self._fields, TensorTag.AXIS)), None)


class Tensor(Output):
    """An input."""

    def __init__(
        self, fields: Fields, hold: Callable[[bytes], memoryview], packed: bool = False
    ) -> None:
        super().__init__(fields)
        self._hold = hold
        self.constant: bool = TensorTag.CONSTANT in fields
        #: Two elements share each byte, as in TFLite. Only i4 weights are packed.
        self.packed: bool = packed

    @cached_property
    def data(self) -> NDArray[Any]:
        """Read-only. NumPy holds at most 32 axes, or 64 from its version 2.

        That of a packed tensor is one row of bytes. The first of a byte's two is in its low bits.
        """
        row = np.frombuffer(self._memory.toreadonly(), self.dtype)
        return row if self.packed else row.reshape(self.shape)

    def unpacked(self) -> NDArray[Any]:
        """A packed tensor's elements as int8, in its shape. For any other tensor, `data`."""
        if not self.packed:
            return self.data
        halves = np.stack([self.data << 4, self.data], axis=1).view(np.int8) >> 4
        return halves.reshape(-1)[: prod(self.shape)].reshape(self.shape)

    @cached_property
    def _memory(self) -> memoryview:
        return self._hold(self._fields[TensorTag.DATA][0])


def _writable_copy(content: bytes) -> memoryview:
    return memoryview(bytearray(content))


class Call:
    """One case. Every attribute is present, with defaults filled in."""

    def __init__(
        self, op: str, request: Fields, printed: Callable[[], str], overwritten: int | None = None
    ) -> None:
        """`overwritten` is the position of the input that `out` lies on."""
        self.op = op
        self._request = request
        self._printed = printed
        pairs = _integers(request, RequestTag.STATES)
        #: For each state, the positions of its input and its output, which are the same memory.
        self.states: list[tuple[int, int]] = list(zip(pairs[::2], pairs[1::2], strict=True))
        self._input_under = {output: position for position, output in self.states}
        if overwritten is not None:
            self._input_under[0] = overwritten
        writable = self._input_under.values()
        packed = _integers(request, RequestTag.PACKED)
        # A runtime that is given a model makes its own copies, so sealing would show nothing.
        hold = memoryview if RequestTag.MODEL in request else sealed_copy
        self._inputs = [
            Tensor(
                read_fields(x), _writable_copy if position in writable else hold, position in packed
            )
            if x
            else None
            for position, x in enumerate(request.get(RequestTag.INPUT, []))
        ]

    @property
    def inputs(self) -> list[Tensor]:
        """Those that are present."""
        return [x for x in self._inputs if x]

    def input(self, position: int) -> Tensor | None:
        """None for an optional input that is absent."""
        return self._inputs[position] if position < len(self._inputs) else None

    @cached_property
    def outputs(self) -> list[Output]:
        return [Output(read_fields(y)) for y in self._request.get(RequestTag.OUTPUT, [])]

    @cached_property
    def out(self) -> NDArray[Any]:
        """An array to fill and return. With in_place=True, it is at times an input's memory."""
        return self._array_for(0)

    @cached_property
    def outs(self) -> tuple[NDArray[Any], ...]:
        """The same for several outputs. The first is `out`. A state's holds the old state."""
        return (self.out, *map(self._array_for, range(1, len(self.outputs))))

    def _array_for(self, output: int) -> NDArray[Any]:
        form = self.outputs[output]
        under = self.input(self._input_under[output]) if output in self._input_under else None
        size = prod(form.shape) * form.dtype.itemsize
        memory = under._memory if under else _writable_copy(_FILL * size)
        return np.frombuffer(memory, form.dtype).reshape(form.shape)

    def attr_int(self, name: str) -> int:
        """A boolean is 0 or 1."""
        (value,) = self.attr_ints(name)
        return value

    def attr_ints(self, name: str) -> list[int]:
        return read_integers(self._attributes[name][AttributeTag.INTEGERS][0])

    def attr_float(self, name: str) -> float:
        return _float32(_integers(self._attributes[name], AttributeTag.FLOAT)[0])

    def attr_text(self, name: str) -> str:
        """A list of words is joined by commas."""
        return self._attributes[name][AttributeTag.TEXT][0].decode()

    @property
    def prepared(self) -> dict[int, list[int]]:
        """With prepared=True: the parameters, by the tags on the op's page."""
        fields = read_fields(self._wanted(RequestTag.PREPARED, "prepared=True"))
        return {tag: _integers(fields, tag) for tag in fields}

    @property
    def model(self) -> bytes:
        """With model="tflite" or "circle": the case as a model of one operator."""
        return self._wanted(RequestTag.MODEL, 'model="tflite" or "circle"')

    @property
    def model_inputs(self) -> list[NDArray[Any]]:
        """What to set the model's inputs to. Constants are in the model itself."""
        return [x.unpacked() for x in self.inputs if not x.constant or 0 in x.shape]

    def printed(self) -> str:
        """What this call has written to standard output and error so far, native code too."""
        return self._printed()

    @cached_property
    def _attributes(self) -> dict[str, Fields]:
        attributes = map(read_fields, self._request.get(RequestTag.ATTRIBUTE, []))
        return {fields[AttributeTag.NAME][0].decode(): fields for fields in attributes}

    def _wanted(self, tag: int, argument: str) -> bytes:
        if tag not in self._request:
            raise LookupError(f"declare the op with {argument}")
        return self._request[tag][0]

"""Writes models of several layers, sound or not, with none of assay's own code."""

import struct
from pathlib import Path

ADD, CONV_2D, FULLY_CONNECTED, RESHAPE, SOFTMAX, CUSTOM, SUB, POW = 0, 3, 9, 22, 25, 32, 41, 78
CONCATENATION, MUL, SVDF, QUANTIZE = 2, 18, 27, 114
CALL_ONCE, VAR_HANDLE, READ_VARIABLE, ASSIGN_VARIABLE = 129, 142, 143, 144
LESS, IF, WHILE = 58, 118, 119
F32, I32, BOOL, I16, I8, RESOURCE, INT4 = 0, 2, 6, 7, 9, 13, 17


class Scalar(bytes):
    """A field that lies in its table."""


def scalar(form, value):
    return Scalar(struct.pack("<" + form, value))


def vector(form, values):
    return struct.pack(f"<I{len(values)}{form}", len(values), *values)


def string(words):
    return vector("B", words.encode()) + b"\0"


def place(out, value):
    """Appends a vector, a list of tables, or a table as a dict by field. Returns its position."""
    children = {}
    if isinstance(value, dict):
        fields = {field: one for field, one in value.items() if one is not None}
        slots = [8 + 8 * n if n in fields else 0 for n in range(max(fields, default=-1) + 1)]
        out += bytes(-len(out) % 2)
        vtable = len(out)
        out += struct.pack(f"<{2 + len(slots)}H", 4 + 2 * len(slots), 8 + 8 * len(slots), *slots)
    out += bytes(-len(out) % 8)
    start = len(out)
    if isinstance(value, dict):
        out += struct.pack("<i", start - vtable) + bytes(4 + 8 * len(slots))
        for field, one in fields.items():
            if isinstance(one, Scalar):
                out[start + slots[field] : start + slots[field] + len(one)] = one
            else:
                children[start + slots[field]] = one
    elif isinstance(value, list):
        out += vector("I", [0] * len(value))
        children = {start + 4 + 4 * n: one for n, one in enumerate(value)}
    else:
        out += value
    for at, child in children.items():
        struct.pack_into("<I", out, at, place(out, child) - at)
    return start


class Model:
    """Its lists hold tables, which a test may spoil before it writes them."""

    def __init__(self):
        self.tensors, self.operators, self.kinds, self.inputs = [], [], [], []
        self.buffers = [{}]
        self.further_subgraphs, self.outputs, self.metadata = [], [], []

    def tensor(self, shape, scales=(), zero_point=0, *, kind=I8, data=None, name="t", axis=0):
        if data is not None:
            form = {F32: "f", I32: "i", I16: "h"}.get(kind, "b")
            self.buffers.append({0: vector("B", struct.pack(f"<{len(data)}{form}", *data))})
        quantization = {2: vector("f", scales), 3: vector("q", [zero_point] * len(scales))}
        self.tensors.append(
            {
                0: vector("i", shape),
                1: scalar("b", kind),
                2: scalar("I", 0 if data is None else len(self.buffers) - 1),
                3: string(name),
                4: quantization | {6: scalar("i", axis)},
            }
        )
        return len(self.tensors) - 1

    def input(self, *arguments, **named):
        self.inputs.append(self.tensor(*arguments, **named))
        return self.inputs[-1]

    def layer(self, code, inputs, output, options_type=0, options=None, custom=None):
        # The first field has room only for the codes up to 127.
        long_code = scalar("i", code) if code > 127 else None
        self.kinds.append(
            {0: scalar("b", min(code, 127)), 1: custom and string(custom), 3: long_code}
        )
        self.operators.append(
            {
                0: scalar("I", len(self.kinds) - 1),
                1: vector("i", inputs),
                2: vector("i", [] if output is None else [output]),
                3: scalar("B", options_type),
                4: options,
            }
        )
        return output

    def write(self, path="m.tflite", identifier=b"TFL3"):
        ends = {1: vector("i", self.inputs), 2: vector("i", self.outputs)}
        graph = {0: self.tensors, 3: self.operators} | ends
        graphs = [graph, *self.further_subgraphs]
        out = bytearray(bytes(4) + identifier)
        fields = {0: scalar("I", 3), 1: self.kinds, 2: graphs, 4: self.buffers}
        root = place(out, fields | {6: self.metadata or None})
        struct.pack_into("<I", out, 0, root)
        Path(path).write_bytes(out)
        return path


def write_npy(path, shape, values, descr="|i1"):
    header = repr({"descr": descr, "fortran_order": False, "shape": tuple(shape)}).encode() + b"\n"
    data = struct.pack(f"<{len(values)}{'f' if 'f' in descr else 'b'}", *values)
    Path(path).write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data)
    return path

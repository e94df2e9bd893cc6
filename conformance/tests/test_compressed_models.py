"""Models whose constants TFLite Micro has compressed into indices and tables of values."""

import json
import random
import re
import struct
from math import prod
from pathlib import Path

import pytest
from harness import PYTHON, assay, read_lines, report_of
from model_files import CONV_2D, FULLY_CONNECTED, I8, I32, Model, place, scalar, vector, write_npy
from projects import succeed

DEPTHWISE_CONV_2D = 4
RUN_IN_TFLM = """
import numpy
from tflite_micro import runtime
interpreter = runtime.Interpreter.from_file("m.tflite")
interpreter.set_input(numpy.load("x.npy"), 0)
interpreter.invoke()
print(interpreter.get_output(0).ravel().tolist())
"""


class CompressedModel(Model):
    def __init__(self):
        super().__init__()
        self.entries, self.plain, self.version = [], [], 1
        self.random = random.Random(1)

    def buffer(self, content):
        self.buffers.append({0: vector("B", content)})
        return len(self.buffers) - 1

    def compressed(self, shape, scales, bits, *, kind=I8, axis=0):
        """A table need not be full, so each has one value fewer than its indices could name."""
        size = max(2, 2**bits - 1)
        tables = [[self.random.randint(-99, 99) for _ in range(size)] for _ in scales]
        indices = [self.random.randrange(size) for _ in range(prod(shape))]
        run = prod(shape[axis + 1 :])
        self.plain.append([tables[n // run % len(scales)][i] for n, i in enumerate(indices)])
        digits = "".join(f"{index:0{bits}b}" for index in indices)
        packed = [int(digits[n : n + 8].ljust(8, "0"), 2) for n in range(0, len(digits), 8)]
        tensor = self.tensor(shape, scales, kind=kind, axis=axis)
        self.tensors[tensor][2] = scalar("I", self.buffer(packed))
        form = f"<{size}{'i' if kind == I32 else 'b'}"
        values = self.buffer(b"".join(struct.pack(form, *table) for table in tables))
        self.entries.append({0: scalar("i", tensor), 1: scalar("I", values), 2: scalar("B", bits)})
        return tensor

    def write(self):
        content = bytearray(4)
        root = place(content, {0: scalar("I", self.version), 1: [{0: self.entries}]})
        struct.pack_into("<I", content, 0, root)
        name = vector("B", b"COMPRESSION_METADATA") + b"\0"
        self.metadata = self.metadata or [{0: name, 1: scalar("I", self.buffer(content))}]
        return super().write()


def layer(code, bits, *, per_channel=True):
    m = CompressedModel()
    scales = [0.25, 0.5, 0.125] if per_channel else [0.25]
    window = {0: scalar("b", 1), 1: scalar("i", 1), 2: scalar("i", 1)}
    w_shape, axis, y_shape, options = {
        FULLY_CONNECTED: ([3, 27], 0, [1, 3], (8, {})),
        CONV_2D: ([3, 3, 3, 3], 0, [1, 1, 1, 3], (1, window)),
        DEPTHWISE_CONV_2D: ([1, 3, 3, 3], 3, [1, 1, 1, 3], (2, window | {3: scalar("i", 1)})),
    }[code]
    x = m.input([1, 3, 3, 3], [1])
    w = m.compressed(w_shape, scales, bits, axis=axis)
    bias = m.compressed([3], scales, bits, kind=I32)
    m.outputs = [m.layer(code, [x, w, bias], m.tensor(y_shape, [16]), *options)]
    return m


def first_case(model):
    x = write_npy("x.npy", [1, 3, 3, 3], [n * 7 % 11 - 5 for n in range(27)])
    assay("gen", "--model", model.write(), "--input", x, "--filter", "*/input-0", "--out", "out")
    (file,) = json.loads(Path("out/manifest.json").read_text())["files"]
    return read_lines(Path("out", file["name"]))[0]


@pytest.mark.parametrize("bits", range(1, 8))
@pytest.mark.parametrize("per_channel", [False, True])
@pytest.mark.parametrize("code", [FULLY_CONNECTED, CONV_2D, DEPTHWISE_CONV_2D])
def test_weights_and_biases_are_looked_up(code, per_channel, bits):
    model = layer(code, bits, per_channel=per_channel)
    assert [x["values"] for x in first_case(model)["inputs"][1:]] == model.plain


@pytest.mark.parametrize(
    ("code", "bits"), [(FULLY_CONNECTED, 3), (CONV_2D, 4), (DEPTHWISE_CONV_2D, 7)]
)
def test_tflite_micro_computes_the_same_from_the_same_file(code, bits):
    expected = first_case(layer(code, bits))["expected"]["outputs"][0]["values"]
    assert json.loads(succeed(PYTHON, "-c", RUN_IN_TFLM)) == expected


def test_the_layer_is_judged():
    run = ("run", "--model", layer(FULLY_CONNECTED, 2).write(), "--backend")
    assert [one["outcome"] for one in report_of(*run, "simd")[1]["layers"]] == ["passed"]
    assay(*run, "fault:fc-first-scale", status=1)


@pytest.mark.parametrize(
    ("part", "position", "fields", "cause"),
    [
        ("entries", 0, {2: scalar("B", 0)}, "tensor 1 has indices of 0 bits"),
        ("entries", 0, {2: scalar("B", 8)}, "tensor 1 has indices of 8 bits"),
        ("entries", 0, {2: scalar("B", 3)}, "in indices of 3 bits, but its buffer has 21 bytes"),
        ("entries", 0, {1: scalar("I", 99)}, "values of tensor 1 are in buffer 99"),
        ("entries", 0, {1: scalar("I", 0)}, "of tensor 1 has the index .*table has 0 values"),
        ("entries", 1, {0: scalar("i", 1)}, "tensor 1 is compressed twice"),
        ("buffers", 1, {0: vector("B", [255] * 21)}, "has the index 3, but its table has 3 values"),
        ("tensors", 1, {0: vector("i", [9, 9])}, "has 3 tables of values for axis 0"),
    ],
)
def test_damaged_compression_is_refused(part, position, fields, cause):
    model = layer(FULLY_CONNECTED, 2)
    getattr(model, part)[position].update(fields)
    done = assay("run", "--backend", "simd", "--model", model.write(), status=2)
    assert re.fullmatch(f"assay: m.tflite: is damaged: .*{cause}.*\n", done.stderr)


def test_metadata_for_no_tensor_or_of_a_later_version_is_refused():
    stray, later = layer(FULLY_CONNECTED, 2), layer(FULLY_CONNECTED, 2)
    stray.entries.append(stray.entries[0] | {0: scalar("i", 9)})
    later.version = 2
    for model, cause in [(stray, "refers to tensor 9, of 4"), (later, "metadata of version 2")]:
        assert cause in assay("run", "--backend", "simd", "--model", model.write(), status=2).stderr

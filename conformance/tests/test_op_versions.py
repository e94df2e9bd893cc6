"""An exported model gives its operator the version that TFLite's converter would."""

import os
import struct
from math import prod
from pathlib import Path

import pytest
from harness import assay, read_lines, write_lines

MODELS = os.environ.get("ASSAY_MODELS")


def versions_in(path):
    """The version of each kind of operator in a model, by its code."""
    data = Path(path).read_bytes()

    def number(form, at):
        return struct.unpack_from("<" + form, data, at)[0]

    def follow(at):
        return at + number("I", at)

    def field(table, index):
        vtable = table - number("i", table)
        slot = 4 + 2 * index
        offset = number("H", vtable + slot) if slot < number("H", vtable) else 0
        return offset and table + offset

    def value(table, index, form, default):
        return number(form, field(table, index)) if field(table, index) else default

    start = follow(field(follow(0), 1))
    kinds = [follow(start + 4 + 4 * n) for n in range(number("I", start))]
    return {value(kind, 0, "b", 0): value(kind, 2, "i", 1) for kind in kinds}


def exported(*selection, form="tflite"):
    assay("gen", "--format", form, *selection, "--out", "out")
    cases = read_lines("out/cases.jsonl")
    return {case["id"]: versions_in(Path("out", case["files"]["model"])) for case in cases}


def tensor(kind, *shape, scale=None):
    quantization = {"scale": scale} if scale else {}
    return {"type": kind, "shape": shape, "values": [1] * prod(shape), **quantization}


def i8(*shape):
    return tensor("i8", *shape, scale=1)


def i4(*shape):
    return tensor("i4", *shape, scale=1)


def case(op, *inputs, y=("i8", 2), **attrs):
    outputs = [{"type": y[0], "scale": y[1]}] if y else []
    return {"op": f"tfl.{op}", "attrs": attrs, "inputs": inputs, "outputs": outputs}


def sliced(x, **attrs):
    rank = len(x["shape"])
    lists = {"begin": [0] * rank, "end": [1] * rank, "strides": [1] * rank}
    return case("strided_slice", x, y=None, **lists, **attrs)


F32, I16, BIAS = tensor("f32", 2), tensor("i16", 2, scale=1), tensor("i32", 2)
IMAGE = i8(1, 2, 2, 2)
VERSIONS = {
    "sub-f32": (1, case("sub", F32, F32, y=None)),
    "sub-i8": (2, case("sub", i8(2), i8(2))),
    "sub-five-axes": (2, case("sub", i8(1, 1, 1, 1, 2), i8(1, 1, 1, 1, 2))),
    "sub-five-axes-broadcast": (3, case("sub", i8(1, 1, 1, 1, 2), i8(1))),
    "sub-i64": (4, case("sub", tensor("i64", 2), tensor("i64", 2), y=None)),
    "sub-i16-powers": (1, case("sub", I16, I16, y=("i16", 1), pot_scale_int16=True)),
    "sub-i16": (5, case("sub", I16, I16, y=("i16", 3), pot_scale_int16=False)),
    "add": (2, case("add", i8(2), i8(2))),
    "mul": (2, case("mul", i8(2), i8(2))),
    "mul-ratio-of-one": (3, case("mul", i8(2), i8(2), y=("i8", 1))),
    "conv": (3, case("conv_2d", IMAGE, i8(2, 1, 1, 2), BIAS)),
    "conv-groups": (6, case("conv_2d", IMAGE, i8(2, 1, 1, 1), BIAS)),
    "depthwise": (3, case("depthwise_conv_2d", IMAGE, i8(1, 1, 1, 2), BIAS, dilation_w=2)),
    "dense": (4, case("fully_connected", i8(1, 2), i8(2, 2), BIAS)),
    "dense-axes": (5, case("fully_connected", i8(1, 2), i8(2, 2), BIAS, keep_num_dims=True)),
    "dense-no-bias": (6, case("fully_connected", i8(1, 2), i8(2, 2))),
    "conv-i4": (7, case("conv_2d", IMAGE, i4(2, 1, 1, 2), BIAS)),
    "depthwise-i4": (7, case("depthwise_conv_2d", IMAGE, i4(1, 1, 1, 2), BIAS)),
    "dense-i4": (10, case("fully_connected", i8(1, 2), i4(2, 2), BIAS)),
    "dense-i4-no-bias": (6, case("fully_connected", i8(1, 2), i4(2, 2))),
    "join-f32": (1, case("concatenation", F32, F32, y=None)),
    "join-i8": (2, case("concatenation", i8(2), i8(1), y=None)),
    "join-i16": (3, case("concatenation", I16, y=None)),
    "join-ui32": (4, case("concatenation", tensor("ui32", 2), y=None)),
    "join-f16": (6, case("concatenation", tensor("f16", 2), y=None)),
    "and": (1, case("logical_and", tensor("i1", 2), tensor("i1", 2), y=None)),
    "max-pool": (2, case("max_pool_2d", IMAGE, y=("i8", 1))),
    "average-pool": (2, case("average_pool_2d", IMAGE, y=("i8", 1))),
    "softmax": (2, case("softmax", i8(2), y=("i8", 2**-8))),
    "reshape": (1, case("reshape", i8(2), y=("i8", 1), new_shape=[2, 1])),
    "quantize": (1, case("quantize", F32)),
    "dequantize": (2, case("dequantize", i8(2), y=None)),
    "slice-f32": (1, sliced(F32)),
    "slice-i8": (2, sliced(i8(2))),
    "slice-i1": (3, sliced(tensor("i1", 2))),
    "slice-five-axes": (4, sliced(i8(1, 1, 1, 1, 2))),
    "slice-new-axis": (6, sliced(F32, new_axis_mask=1)),
    "slice-ellipsis": (6, sliced(F32, ellipsis_mask=1)),
    "slice-ui32": (7, sliced(tensor("ui32", 2))),
    "slice-offset": (8, sliced(F32, offset=True)),
}


@pytest.mark.parametrize("form", ["tflite", "circle"])
def test_the_version_follows_types_shapes_and_options(form):
    cases = [one | {"id": name} for name, (_, one) in VERSIONS.items()]
    found = exported("--vectors", write_lines("cases.jsonl", cases), form=form)
    assert {name: [*kinds.values()] for name, kinds in found.items()} == {
        name: [version] for name, (version, _) in VERSIONS.items()
    }


# Not person_detect: its int8 CONV_2D has version 2, where the converter now gives 3.
@pytest.mark.skipif(not MODELS, reason="ASSAY_MODELS names no folder")
@pytest.mark.parametrize("name", ["hello_world_int8", "micro_speech_quantized"])
def test_the_layers_of_a_converted_model_keep_their_versions(name):
    model = Path(MODELS, f"{name}.tflite")
    found = {pair for kinds in exported("--model", model).values() for pair in kinds.items()}
    assert found == set(versions_in(model).items())

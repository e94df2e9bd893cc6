"""Recorded one-op models, through the commands. The unit tests of models compare all of them."""

import ast
import base64
import struct

import pytest
from harness import ROOT, assay, read_lines, sample_of, write_lines

RECORDINGS = read_lines(ROOT / "vectors/recorded/builtins/open.jsonl")
LAYERS = read_lines(ROOT / "vectors/recorded/builtins/layers.jsonl")
# dtype: assay's type, NumPy's code
TYPES = {
    "bool": ("i1", "|b1"),
    "int8": ("i8", "|i1"),
    "uint8": ("ui8", "|u1"),
    "int16": ("i16", "<i2"),
    "int32": ("i32", "<i4"),
    "int64": ("i64", "<i8"),
    "float32": ("f32", "<f4"),
}
WRONG_OPS = {
    "ADD": "add.output-offset-zero",
    "MUL": "mul.output-offset-zero",
    "PAD": "pad.output-offset-zero",
    "SPLIT": "split.last-output",
    "LOGISTIC": "logistic.steps-rounded-down",
    "CONCATENATION": "concatenation.reversed-inputs",
    "LOGICAL_AND": "logical_and.y-or",
    "CONV_2D": "conv_2d.swapped-nibbles",
    "DEPTHWISE_CONV_2D": "depthwise_conv_2d.unsigned-nibbles",
    "FULLY_CONNECTED": "fully_connected.rows-on-bytes",
}


def as_tensor(array):
    name, code = TYPES[array["dtype"]]
    data, size = base64.b64decode(array["data"]), int(code[2])
    bits = ["0x" + data[at : at + size][::-1].hex() for at in range(0, len(data), size)]
    return {"type": name, "shape": array["shape"], "bits": bits}


def write_npy(path, array):
    form = {"descr": TYPES[array["dtype"]][1], "fortran_order": False}
    header = repr(form | {"shape": tuple(array["shape"])}).encode() + b"\n"
    size = struct.pack("<H", len(header))
    path.write_bytes(b"\x93NUMPY\1\0" + size + header + base64.b64decode(array["data"]))
    return path


def files_of(recording, folder):
    model = folder / "m.tflite"
    model.write_bytes(base64.b64decode(recording["model"]))
    flags = ["--model", model, "--out", folder / "out"]
    for n, array in enumerate(recording["inputs"]):
        flags += ["--input", write_npy(folder / f"{n}.npy", array)]
    return flags


def case_of(recording, folder):
    """As assay reads it from the model, without the answer."""
    assay("gen", *files_of(recording, folder), "--filter", "*/input-0")
    (case,) = read_lines(folder / f"out/tfl.{recording['op'].lower()}.jsonl")
    del case["expected"]
    return case | {"id": recording["id"]}


def is_sound_and_exact(recording):
    doubted = recording.get("far", []) + recording.get("unsound", [])
    is_given = isinstance(recording["litert"], list)
    return is_given and "litert" not in doubted and recording["class"] == "exact"


def outputs_of(recording, runtime):
    return [as_tensor(array) for array in recording[runtime]]


@pytest.mark.parametrize("op", sample_of(list(WRONG_OPS), 4))
def test_the_recordings_refute_a_wrong_op(op, tmp_path_factory):
    recorded = [
        case_of(one, tmp_path_factory.mktemp("model"))
        | {"expected": {"outputs": outputs_of(one, "litert")}}
        for one in RECORDINGS
        if one["op"] == op and is_sound_and_exact(one)
    ]
    run = ("run", "--vectors", write_lines("recorded.jsonl", recorded), "--own-answers")
    assay(*run, "--no-shrink", "--backend", f"fault:{WRONG_OPS[op]}", status=1)


@pytest.mark.parametrize("op", sorted({one["op"] for one in LAYERS}))
@pytest.mark.parametrize("runtime", ["litert", "tflm"])
def test_eval_writes_the_bytes_that_each_runtime_gave(op, runtime, tmp_path):
    # In place of the outputs, a recording may have the runtime's error.
    recordings = [one for one in LAYERS if one["op"] == op and isinstance(one[runtime], list)]
    assert recordings
    for one in recordings:
        assay("eval", *files_of(one, tmp_path), "--profile", runtime)
        for n, y in enumerate(one[runtime]):
            header, _, data = (tmp_path / f"out/output-0-{n}.npy").read_bytes().partition(b"\n")
            assert ast.literal_eval(header[10:].decode())["shape"] == tuple(y["shape"]), one["id"]
            assert data == base64.b64decode(y["data"]), one["id"]

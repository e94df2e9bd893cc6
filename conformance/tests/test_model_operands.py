"""Variadic inputs, state, bool and int4, through each export and in the layers of a model."""

import json
import re
from math import prod
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, assay, read_lines, report_of, write_lines
from model_files import (
    CONCATENATION,
    FULLY_CONNECTED,
    I16,
    I32,
    INT4,
    SVDF,
    Model,
    scalar,
    write_npy,
)
from projects import succeed


def tensor(kind, shape, low, high, **more):
    values = [low + n * 37 % (high - low + 1) for n in range(prod(shape))]
    return {"type": kind, "shape": shape, "values": values, **more}


def i8(*shape, **more):
    return tensor("i8", list(shape), -50, 50, scale=0.5, zero_point=0, **more)


def dense(**of_weights):
    weights = tensor("i4", [3, 5], -8, 7, scale=0.25, zero_point=0, **of_weights)
    y = {"type": "i8", "scale": 2}
    return {"op": "tfl.fully_connected", "inputs": [i8(2, 5), weights], "outputs": [y]}


CASES = {
    "variadic": {
        "op": "tfl.concatenation",
        "attrs": {"axis": -1},
        "inputs": [i8(2, 3), i8(2, 1, constant=True), i8(2, 2), i8(2, 5)],
    },
    "bool": {
        "op": "tfl.logical_and",
        "inputs": [tensor("i1", [3, 3], 0, 1), tensor("i1", [3], 0, 1, constant=True)],
    },
    "int4": dense(constant=True),
    "int4-input": dense(),
    "state": {
        "op": "tfl.svdf",
        "attrs": {"rank": 2, "activation": "RELU"},
        "inputs": [
            i8(2, 3),
            i8(4, 3, constant=True),
            tensor("i16", [4, 3], -9, 9, scale=0.5, zero_point=0, constant=True),
            tensor("i32", [2], 90, 200, scale=0.5, zero_point=0, constant=True),
            tensor("i16", [2, 12], -300, 300, scale=1, zero_point=0),
        ],
        "outputs": [{"type": "i8", "scale": 32, "zero_point": -128}],
    },
}


def export(form, *kinds, profile="tflite", status=0):
    vectors = write_lines("mine.jsonl", [CASES[kind] | {"id": kind} for kind in kinds])
    flags = ("--format", form, "--profile", profile, "--vectors", vectors)
    assay("gen", *flags, "--out", "out", status=status)


def generated(*flags, out="again"):
    assay("gen", "--out", out, *flags)
    return [case for path in sorted(Path(out).glob("*.jsonl")) for case in read_lines(path)]


def replay(runtime):
    script = ROOT / "conformance/tests/backends/replay_export.py"
    return json.loads(succeed(PYTHON, script, runtime, "out"))


@pytest.mark.parametrize("form", ["jsonl", "npy", "tflite", "circle"])
def test_the_cases_of_an_export_are_read_back(form):
    export(form, *CASES)
    again = {case["id"]: case for case in generated("--vectors", "out")}
    assert again == {case["id"]: case for case in generated("--vectors", "mine.jsonl", out="own")}
    assert {kind: case["inputs"] for kind, case in again.items()} == {
        kind: case["inputs"] for kind, case in CASES.items()
    }


@pytest.mark.parametrize("kind", CASES)
@pytest.mark.parametrize("form", ["tflite", "circle"])
def test_a_model_and_its_input_files_give_back_the_case(form, kind):
    export(form, kind)
    (written,) = read_lines("out/cases.jsonl")
    files = written["files"]
    inputs = [word for name in files["inputs"] for word in ("--input", f"out/{name}")]
    (read,) = generated("--model", f"out/{files['model']}", *inputs, "--filter", "*/input-0")
    for key in ("op", "attrs", "inputs", "expected"):
        assert read.get(key) == written.get(key)


def test_numpy_reads_each_input_and_output():
    export("npy", *CASES)
    load = "import sys, numpy; print([numpy.load(name).ravel().tolist() for name in sys.argv[1:]])"
    names, wanted = [], []
    for case in read_lines("out/cases.jsonl"):
        names += case["files"]["inputs"] + [y["expected"] for y in case["files"]["outputs"]]
        for x in case["inputs"] + case["expected"]["outputs"]:
            form = {"i1": bool, "i4": lambda value: value % 16}.get(x["type"], int)
            wanted.append([form(value) for value in x["values"]])
    assert succeed(PYTHON, "-c", load, *(f"out/{name}" for name in names)).strip() == str(wanted)


@pytest.mark.parametrize("form", ["mlir", "testfloat"])
def test_a_format_that_lacks_the_ops_is_refused(form):
    export(form, *CASES, status=2)
    assert not Path("out/manifest.json").exists()


@pytest.mark.parametrize(
    ("runtime", "form", "kinds"),
    [
        ("litert", "tflite", ["variadic", "bool", "int4", "state"]),
        ("tflm", "tflite", ["variadic", "bool", "int4", "state"]),
        ("onert", "circle", ["variadic"]),
    ],
)
def test_a_runtime_gives_the_expected_files(runtime, form, kinds):
    export(form, *kinds, profile="tflite" if runtime == "onert" else runtime)
    assert replay(runtime) == {"cases": len(kinds), "wrong": []}


@pytest.mark.parametrize("runtime", ["litert", "tflm"])
@pytest.mark.parametrize(("lost", "kept"), [("input4", "output1"), ("output1", "input4")])
def test_a_runtime_takes_the_state_and_gives_the_new_one(runtime, lost, kept):
    export("tflite", "state")
    Path(f"out/state.{lost}.npy").write_bytes(Path(f"out/state.{kept}.npy").read_bytes())
    assert replay(runtime)["wrong"] == ["state"]


def test_a_last_part_that_is_absent_stays_in_the_model():
    case = {"op": "tfl.concatenation", "inputs": [i8(2), None]}
    vectors = write_lines("mine.jsonl", [case])
    assay("run", "--backend", "litert:reference", "--vectors", vectors, "--gate", "invalid")
    assay("gen", "--format", "tflite", "--vectors", vectors, "--out", "out")
    (model,) = Path("out").glob("*.tflite")
    assert "x1 is missing" in assay("gen", "--model", model, "--out", "again", status=2).stderr


def packed_layer(data=(0x21, 0x78, 0x0F)):
    m = Model()
    w = m.tensor([1, 5], [1], kind=INT4, data=data)
    m.layer(FULLY_CONNECTED, [m.input([1, 5], [1]), w], m.tensor([1, 1], [8]), 8, {})
    return m


def test_the_low_half_of_a_byte_is_the_first_weight():
    (case,) = generated("--model", packed_layer().write(), "--filter", "*/seeded-0")
    assert case["id"] == "tfl.fully_connected/i8xi4/layer-0/seeded-0"
    assert case["inputs"][1]["values"] == [1, 2, -8, 7, -1]


@pytest.mark.parametrize("size", [2, 4, 5])
def test_packed_weights_of_another_size_are_refused(size):
    done = assay("gen", "--model", packed_layer([1] * size).write(), "--out", "out", status=2)
    assert f"i4[1, 5], but its buffer has {size} bytes" in done.stderr


def test_an_input_file_must_fit_int4():
    export("tflite", "int4-input")
    flags = ("--model", "out/int4-input.tflite", "--input", "out/int4-input.input0.npy", "--input")
    (case,) = generated(*flags, write_npy("w.npy", [3, 5], [-8] * 15), "--filter", "*/input-0")
    assert case["inputs"][1]["values"] == [-8] * 15
    done = assay("gen", *flags, write_npy("w.npy", [3, 5], [8] * 15), "--out", "o", status=2)
    assert "input 1 is i4[3, 5]" in done.stderr


def test_an_int4_layer_goes_only_to_a_backend_that_names_it():
    m = packed_layer()
    w = m.tensor([1, 1], [1], data=[3])
    m.layer(FULLY_CONNECTED, [len(m.tensors) - 2, w], m.tensor([1, 1], [32]), 8, {})
    Path("only_i8.py").write_text(
        "import numpy, assay_kit\n"
        "backend = assay_kit.Backend('zeros')\n"
        "backend.op('tfl.fully_connected', types='i8')(lambda call: numpy.zeros_like(call.out))\n"
        "backend.serve()\n"
    )
    only_i8 = f"exec:env PYTHONPATH={ROOT}/conformance/kit/python {PYTHON} only_i8.py"
    flags = ("run", "--model", m.write(), "--no-shrink", "--backend")
    printed, _ = report_of(*flags, only_i8, status=1)
    assert re.search(r" 0  tfl.fully_connected .*not taken by the backend", printed)
    _, report = report_of(*flags, "fault:fully_connected.swapped-nibbles", status=1)
    assert [layer["outcome"] for layer in report["layers"]] == ["failed", "passed"]


def test_a_part_of_one_i32_is_not_taken_for_a_shape():
    m = Model()
    parts = [m.input([2], kind=I32), m.input([1], kind=I32)]
    m.layer(CONCATENATION, parts, m.tensor([3], kind=I32), 10, {})
    for case in generated("--model", m.write()):
        assert "constant" not in case["inputs"][1]


def test_a_layer_may_have_many_inputs_and_repeat_one():
    m = Model()
    m.layer(CONCATENATION, [m.input([2], [1])] * 300, m.tensor([600], [1]), 10, {})
    (case,) = generated("--model", m.write(), "--filter", "*/seeded-0")
    assert case["expected"]["outputs"][0]["values"] == case["inputs"][0]["values"] * 300


def recurrent(layers=1, is_variable=True):
    """As a converter writes it: the graph neither takes the state nor gives it."""
    m = Model()
    operands = [
        m.input([1, 2], [1]),
        m.tensor([2, 2], [1], data=[1, 2, 3, -1]),
        m.tensor([2, 3], [1], kind=I16, data=[1, 2, 3, 3, 2, 1]),
        m.tensor([2], [1], kind=I32, data=[5, 9]),
        m.tensor([1, 6], [1], kind=I16),
    ]
    m.tensors[-1][5] = scalar("B", is_variable)
    options = {0: scalar("i", 1), 1: scalar("b", 1)}
    for _ in range(layers):
        m.outputs.append(m.layer(SVDF, operands, m.tensor([1, 2], [1], -128), 6, options))
    return m.write()


def test_the_passes_through_a_model_are_the_steps_that_a_runtime_takes():
    steps = [write_npy(f"{n}.npy", [1, 2], [n + 4, 2 * n]) for n in range(5)]
    inputs = [word for name in steps for word in ("--input", name)]
    cases = generated("--model", recurrent(), *inputs, "--filter", "*/input-?")
    assert cases[0]["inputs"][4]["values"] == [0] * 6
    step = """
import sys, numpy
from tflite_micro import runtime
interpreter = runtime.Interpreter.from_file("m.tflite", arena_size=1 << 16)
for name in sys.argv[1:]:
    interpreter.set_input(numpy.load(name), 0)
    interpreter.invoke()
    print(interpreter.get_output(0).ravel().tolist())
"""
    ours = [str(case["expected"]["outputs"][0]["values"]) for case in cases]
    assert succeed(PYTHON, "-c", step, *steps).splitlines() == ours


@pytest.mark.parametrize("backend", ["litert:reference", "tflm"])
def test_a_runtime_passes_a_layer_with_state(backend):
    _, report = report_of("run", "--backend", backend, "--model", recurrent())
    assert [layer["outcome"] for layer in report["layers"]] == ["passed"]


def test_a_wrong_kernel_fails_a_layer_with_state():
    assay("run", "--backend", "fault:svdf.input-shift-zero", "--model", recurrent(), status=1)


def test_a_layer_starts_from_the_state_that_another_left():
    first, second = generated("--model", recurrent(layers=2), "--filter", "*/seeded-0")
    assert second["inputs"][4]["values"] == first["expected"]["outputs"][1]["values"] != [0] * 6


def test_a_state_that_is_not_variable_is_not_tested():
    done = assay("gen", "--model", recurrent(is_variable=False), "--out", "out", status=2)
    assert "its state is not a variable tensor" in done.stderr

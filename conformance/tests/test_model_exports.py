"""The formats with files for each case: NumPy and the real runtimes must load them."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, assay, read_lines, row_case, write_lines


def python(*arguments):
    done = subprocess.run([PYTHON, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def replay(runtime):
    return python(ROOT / "conformance/tests/backends/replay_export.py", runtime, "out")


@pytest.mark.parametrize(
    ("runtime", "form", "profile"),
    [("litert", "tflite", "tflite"), ("tflm", "tflite", "tflm"), ("onert", "circle", "tflite")],
)
def test_a_runtime_loads_the_models_and_gives_the_expected_files(runtime, form, profile):
    x = {"type": "f32", "shape": [2, 4], "values": list(range(8))}
    attrs = {"begin": [1, 3], "end": [2, 0], "strides": [1, -2], "shrink_axis_mask": 1}
    a, b = ({"type": "i8", "shape": [2], "scale": 0.5, "values": v} for v in ([9, -3], [1, 7]))
    y = {"type": "i8", "scale": 1, "zero_point": -5}
    nan = {"type": "f32", "shape": [2], "values": ["nan", 1.5]}
    cases = [
        {"id": "slice", "op": "tfl.strided_slice", "attrs": attrs, "inputs": [x]},
        {"id": "relu", "op": "tfl.sub", "attrs": {"activation": "RELU"}, "inputs": [a, b]},
        {"id": "constant", "op": "tfl.sub", "inputs": [a | {"constant": True}, b]},
        {"id": "nan", "op": "tfl.sub", "inputs": [nan, nan | {"shape": [2, 1]}]},
        row_case(5),
    ]
    for case in cases[1:3]:
        case["outputs"] = [y]
    vectors = write_lines("mine.jsonl", cases)
    assay("gen", "--format", form, "--profile", profile, "--vectors", vectors, "--out", "out")
    assert replay(runtime) == {"cases": 5, "wrong": []}
    identifier = Path(f"out/slice.{form}").read_bytes()[4:8]
    assert identifier == {"tflite": b"TFL3", "circle": b"CIR0"}[form]


def test_files_of_another_profile_show_as_wrong():
    export = ("gen", "--format", "tflite", "--out", "out", "--filter", "tfl.sub/i8/*ties/?")
    assay(*export)
    right = replay("litert")
    assert right["cases"] > 20
    assert right["wrong"] == []
    assay(*export, "--profile", "xnnpack")
    assert replay("litert")["wrong"]


def test_numpy_reads_every_tensor_as_the_vectors_have_it():
    printed = assay("gen", "--format", "npy", "--suite", "tiny", "--out", "out").stdout
    assert len(printed.splitlines()) < 10
    check = """
import json, numpy as np
tensors = 0
for case in map(json.loads, open("out/cases.jsonl")):
    files = case["files"]
    outputs = zip(case["expected"].get("outputs", []), [y["expected"] for y in files["outputs"]])
    for tensor, name in [*zip(case["inputs"], files["inputs"], strict=True), *outputs]:
        if tensor is None:
            assert name is None
            continue
        array = np.load("out/" + name)
        assert list(array.shape) == tensor["shape"], name
        for lane, data in zip(tensor.get("bits", []), array.flat):
            if isinstance(lane, str) and lane.startswith("0x"):
                assert int(lane, 16) == int.from_bytes(data.tobytes(), "little"), name
        if "values" in tensor and all(isinstance(value, int) for value in tensor["values"]):
            width = int(tensor["type"][1:]) if tensor["type"][1:].isdigit() else 64
            modulus = 2**width if width not in (1, 8, 16, 32, 64) else None
            values = [value % modulus if modulus else value for value in tensor["values"]]
            assert array.ravel().tolist() == values, name
        tensors += 1
print(tensors)
"""
    assert python("-c", check) > 4000
    assay("run", "--backend", "simd", "--vectors", "out")


def test_any_id_gives_files_of_its_own_inside_the_folder():
    ids = ["../up", "a/b", "a_b", "A/B", ".hidden", "-rf", "x" * 400, "x" * 401, "ünï"]
    vectors = write_lines("mine.jsonl", [row_case(n + 1, name) for n, name in enumerate(ids)])
    assay("gen", "--format", "tflite", "--vectors", vectors, "--out", "out")
    models = [case["files"]["model"] for case in read_lines("out/cases.jsonl")]
    assert sorted(path.name for path in Path("out").glob("*.tflite")) == sorted(models)
    assert not [name for name in models if name[0] in ".-"]
    assert replay("litert") == {"cases": len(ids), "wrong": []}


def test_an_op_that_no_model_has_is_refused():
    export = ("gen", "--format", "circle", "--suite", "smoke", "--op", "arith.subf", "--out", "out")
    assert "circle" in assay(*export, status=2).stderr
    assert not Path("out/manifest.json").exists()

"""An op with several outputs, through both kits, reports, `explain`, models and the exports."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import model_files
import pytest
from harness import BUILD, PYTHON, ROOT, assay, read_lines, report_of, write_lines

KIT = ROOT / "conformance/kit"
KERNEL = ROOT / "conformance/tests/backends/splitting.c"
SPLIT = 49
THIRDS = {
    "id": "thirds",
    "op": "tfl.split",
    "attrs": {"num_splits": 3},
    "inputs": [
        {"type": "i32", "shape": [], "constant": True, "values": [-1]},
        {"type": "i8", "shape": [2, 6], "scale": 0.5, "values": list(range(12))},
    ],
}
PARTS = [[0, 1, 6, 7], [2, 3, 8, 9], [4, 5, 10, 11]]
SERVE = """#include <assay/host.h>
extern const assay_backend my_backend;
int main(void) { return assay_serve_stdio(&my_backend); }
"""
SELFTEST = """#include <stdio.h>
#include "assay_selftest.h"
#include "kernel.c"
static void print(const char* text) { fputs(text, stdout); }
int main(void) {
  static uint8_t arena[ASSAY_SELFTEST_ARENA];
  return !assay_selftest(&my_backend, arena, sizeof arena, print);
}
"""
IN_PYTHON = """import numpy as np
from assay_kit import Backend
backend = Backend("mine")
@backend.op("tfl.split", types="i8", prepared=True)
def run(call):
    axis, x = call.inputs
    for out, part in zip(call.outs, np.split(x.data, len(call.outs), axis.data.item())):
        out[...] = part
    {}
    return call.outs
backend.serve()
"""


def compiled(main, *arguments):
    Path("main.c").write_text(main)
    subprocess.run(["cc", "main.c", *map(str, arguments), "-o", "program"], check=True)
    return "./program"


def in_c(*flags):
    library = next(BUILD.glob("**/libassay_kit.a"))
    return "exec:" + compiled(SERVE, KERNEL, library, f"-I{KIT}/include", *flags)


def thirds():
    return ("--vectors", write_lines("thirds.jsonl", [THIRDS]))


def test_a_kernel_that_is_wrong_only_in_its_last_output_is_shrunk_and_explained():
    assert report_of("run", "--backend", in_c(), "--op", "tfl.split")[1]["summary"]["passed"] > 300
    run = ("run", "--backend", in_c("-DWRONG_AT_THE_END"), "--op", "tfl.split")
    printed, _ = report_of(*run, status=1)
    assert re.search(r"output 1: expected \S+, got \S+ at element 1 ", printed)
    smallest = min(Path("report/smallest").glob("*.json*"))
    failure = json.loads(smallest.read_text())
    assert len(failure["inputs"][1]["values"]) == 4
    assert (failure["failed_output"], failure["element"]) == (1, 1)
    explained = assay("explain", smallest)
    assert "Element 1 of output 1 at" in explained.stdout
    assert not explained.stderr
    assert "output 1 [" in Path("report/report.json").read_text()


def test_the_printed_command_explains_the_wrong_output():
    run = ("run", "--backend", in_c("-DWRONG_AT_THE_END"), *thirds(), "--no-shrink")
    printed = assay(*run, status=1).stdout
    assert "output 2: expected 11, got 10 at element 3" in printed
    explained = assay(*shlex.split(re.search(r"assay (explain .*)", printed)[1])).stdout
    assert re.search(r"Element 3 of output 2 at \[1, 1\]: .* reading x\[1, 5\]", explained)
    assert "no output 3" in assay("explain", "thirds.jsonl", "--output", 3, status=2).stderr


def test_a_diagnosis_names_a_fault_of_the_last_output():
    run = ("run", "--backend", "fault:split.last-output", "--type", "i8")
    printed = assay(*run, status=1).stdout
    assert "fault split.last-output (" in printed
    assert "only in the last output" in printed
    against = ("explain", thirds()[1], "--against", "split.last-output", "--output")
    assert "They agree" in assay(*against, 1).stdout
    assert re.search(r"this \w+ +0, not 4", assay(*against, 2).stdout)


@pytest.mark.parametrize(
    ("fault", "words"),
    [("lost-tail", "unwritten"), ("whole-word-store", "past the end of one of its outputs")],
)
def test_memory_is_checked_in_every_output(fault, words):
    x = {"type": "i8", "shape": [34], "values": [1] * 34}
    case = THIRDS | {"attrs": {"num_splits": 2}, "inputs": [THIRDS["inputs"][0], x]}
    run = ("run", "--backend", f"fault:split.{fault}", "--vectors", write_lines("c.jsonl", [case]))
    printed = assay(*run, "--no-shrink", status=1).stdout
    assert words in printed
    assert "output 1: " in printed


def test_the_python_kit_has_an_array_for_each_output(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(KIT / "python"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    run = ("run", "--backend", f"exec:'{PYTHON}' mine.py", *thirds(), "--no-shrink")
    Path("mine.py").write_text(IN_PYTHON.format(""))
    assay(*run)
    Path("mine.py").write_text(IN_PYTHON.format("call.outs[-1][0, 1] = 99"))
    assert "output 2: expected 5, got 99 at element 1" in assay(*run, status=1).stdout


def test_a_later_layer_of_a_model_gets_the_last_output():
    model = model_files.Model()
    axis = model.tensor([], kind=model_files.I32, data=[1])
    parts = [model.tensor([2, 2], [0.5]) for _ in PARTS]
    x = model.input([2, 6], [0.5])
    model.layer(SPLIT, [axis, x], parts[0], 35, {0: model_files.scalar("i", 3)})
    model.operators[0][2] = model_files.vector("i", parts)
    model.layer(model_files.ADD, [parts[2], parts[1]], model.tensor([2, 2], [0.5]))
    given = ("--input", model_files.write_npy("x.npy", [2, 6], range(12)))
    assay("gen", "--model", model.write(), *given, "--filter", "*/input-0", "--out", "out")
    (split,) = read_lines("out/tfl.split.jsonl")
    assert split["id"].startswith("tfl.split/i8/")
    (add,) = read_lines("out/tfl.add.jsonl")
    assert [x["values"] for x in add["inputs"]] == [PARTS[2], PARTS[1]]

    model.operators[0][2] = model_files.vector("i", parts[:2])
    done = assay("gen", "--model", model.write(), "--out", "short")
    assert "it does not have 3 outputs" in done.stdout + done.stderr


def test_the_vectors_hold_every_output():
    assay("gen", *thirds(), "--out", "out")
    (case,) = read_lines("out/tfl.split.jsonl")
    assert [y["values"] for y in case["expected"]["outputs"]] == PARTS


@pytest.mark.parametrize("form", ["npy", "tflite", "circle"])
def test_an_export_has_a_file_for_each_output(form):
    assay("gen", "--format", form, *thirds(), "--out", "out")
    (case,) = read_lines("out/cases.jsonl")
    files = [Path("out", y["expected"]) for y in case["files"]["outputs"]]
    assert [list(file.read_bytes()[-4:]) for file in files] == PARTS


@pytest.mark.parametrize(
    ("runtime", "form"), [("litert", "tflite"), ("tflm", "tflite"), ("onert", "circle")]
)
def test_a_runtime_gets_every_output_from_an_exported_model(runtime, form):
    x = {"type": "f32", "shape": [2, 6], "values": list(range(12))}
    vectors = write_lines("c.jsonl", [THIRDS | {"inputs": [THIRDS["inputs"][0], x]}])
    assay("gen", "--format", form, "--vectors", vectors, "--out", "out")
    replay = [PYTHON, ROOT / "conformance/tests/backends/replay_export.py", runtime, "out"]
    assert json.loads(subprocess.check_output(replay))["wrong"] == []
    Path("out/thirds.output2.npy").write_bytes(Path("out/thirds.output1.npy").read_bytes())
    assert json.loads(subprocess.check_output(replay))["wrong"] == ["thirds"]


@pytest.mark.parametrize(
    ("flags", "line"),
    [((), "PASS: 1 passed"), (("-DWRONG_AT_THE_END",), "FAIL thirds output 2 element 3\n")],
)
def test_the_c_export_checks_every_output(flags, line):
    assay("gen", "--format", "c", *thirds(), "--out", "out")
    Path("kernel.c").write_text(re.sub("#include <assay/.*", "", KERNEL.read_text()))
    program = compiled(SELFTEST, "-Iout", "out/assay_selftest.c", *flags)
    done = subprocess.run([program], capture_output=True, text=True, check=False)
    assert done.stdout.startswith(line)

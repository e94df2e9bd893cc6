"""eval --model, resource variables, and the chains of layers that a runtime gets."""

import os
import struct
import zipfile
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, assay, read_lines, report_of
from lxml import html
from model_files import (
    ADD,
    ASSIGN_VARIABLE,
    CALL_ONCE,
    CUSTOM,
    F32,
    MUL,
    READ_VARIABLE,
    RESOURCE,
    SOFTMAX,
    SUB,
    VAR_HANDLE,
    Model,
    scalar,
    string,
    write_npy,
)
from projects import succeed

REAL_MODELS = sorted(Path(os.environ.get("ASSAY_MODELS", "/nowhere")).glob("*.tflite"))
EVAL = ("eval", "--model", "m.tflite", "--out", "out")
OPTIONS = {ADD: 11, MUL: 21, SUB: 28}


def chain(*codes):
    """Each layer combines what the last one gave with the input b."""
    m = Model()
    x, b = m.input([4], [1], name="a"), m.input([4], [1], name="b")
    for code in codes:
        y = m.tensor([4], [1])
        x = m.layer(code, [x, b], y, OPTIONS.get(code, 0), {}, "Mine" if code == CUSTOM else None)
    m.outputs = [x]
    return m.write()


def output(name):
    data = Path(f"out/output-{name}.npy").read_bytes().partition(b"\n")[2]
    return list(struct.unpack(f"{len(data)}b", data))


def write_npz(path, **arrays):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in arrays.items():
            archive.write(write_npy("array.npy", [len(values)], values), f"{name}.npy")
    return path


def test_inputs_go_by_order_or_by_name():
    chain(SUB, MUL)
    a, b = [5, 6, 7, 100], [1, 2, 3, 4]
    files = [write_npy("a.npy", [4], a), write_npy("b.npy", [4], b), write_npz("p.npz", b=a, a=b)]
    assay(*EVAL, *(word for name in files for word in ("--input", name)))
    assert (output("0-0"), output("1-0")) == ([4, 8, 12, 127], [-20, -24, -28, -128])
    assay(*EVAL, "--input", "p.npz")
    assert [path.name for path in Path("out").glob("*.npy")] == ["output-0-0.npy"]


def test_arrays_without_names_go_by_order():
    chain(SUB)
    assay(*EVAL, "--input", write_npz("p.npz", arr_1=[1] * 4, arr_0=[5] * 4))
    assert output("0-0") == [4] * 4


def files_in_out():
    return {path.name: path.read_bytes() for path in Path("out").glob("*.npy")}


def test_seeded_inputs_stay_only_while_they_belong_to_the_outputs():
    chain(SUB)
    assay(*EVAL)
    assay(*EVAL, "--seed", 5)
    assay(*EVAL, "--input", "out/input-0-0.npy", "--input", "out/input-0-1.npy")
    assert set(files_in_out()) == {"input-0-0.npy", "input-0-1.npy", "output-0-0.npy"}
    assay(*EVAL, "--input", write_npz("p.npz", a=[1] * 4, b=[2] * 4))
    assert [path.name for path in Path("out").iterdir()] == ["output-0-0.npy"]


def test_no_file_of_the_user_is_lost():
    chain(SUB)
    Path("out").mkdir()
    mine = write_npy("out/input-0-0.npy", [4], [1, 2, 3, 4])
    assay(*EVAL, *["--input", mine] * 4)
    before = files_in_out()
    assert "assay did not write this file" in assay(*EVAL, status=2).stderr
    fed_back = ("--input", "out/output-1-0.npy", "--input", mine)
    assert "choose another --out" in assay(*EVAL, *fed_back, status=2).stderr
    assert files_in_out() == before


def test_a_layer_that_overflows_is_named():
    def warning(scale):
        m = Model()
        x = m.input([4], [1])
        m.outputs = [m.layer(MUL, [x, x], m.tensor([4], [scale]), OPTIONS[MUL], {})]
        m.write()
        return assay(*EVAL, "--input", write_npy("x.npy", [4], [100] * 4)).stderr

    assert "may differ from the reference at layer 0" in warning(2**-20)
    assert warning(1) == ""


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"a": [1] * 4, "c": [1] * 4}, 'its inputs are "a", "b"'),
        ({"": [1] * 4, "b": [1] * 4}, "p.npz: has an array without a name"),
        ({"a": [1] * 4}, 'p.npz has no array named "b"'),
        ({"a": [1] * 4, "b": [1] * 3}, "input 1 is i8[4]"),
        ({}, "has no arrays"),
    ],
)
def test_an_archive_that_does_not_fit_is_refused(arrays, cause):
    chain(SUB)
    assert cause in assay(*EVAL, "--input", write_npz("p.npz", **arrays), status=2).stderr


def test_an_archive_that_is_cut_short_is_refused():
    chain(SUB)
    path = Path(write_npz("p.npz", a=[1] * 4, b=[2] * 4))
    path.write_bytes(path.read_bytes()[:-30])
    assert "p.npz: is cut short" in assay(*EVAL, "--input", path, status=2).stderr


def test_a_layer_that_assay_lacks_is_named_and_nothing_is_written():
    chain(SUB, CUSTOM)
    error = assay(*EVAL, status=2).stderr
    assert "layer 1" in error
    assert "Mine" in error
    assert not Path("out").exists()


def handle_in(m):
    return m.layer(VAR_HANDLE, [], m.tensor([], kind=RESOURCE), 111, {1: string("total")})


def running_total():
    """A variable starts at 10 and 20, and each pass adds the input to it."""
    m, start = Model(), Model()
    start.kinds, start.buffers = m.kinds, m.buffers
    start.layer(ASSIGN_VARIABLE, [handle_in(start), start.tensor([2], [1], data=[10, 20])], None)
    m.further_subgraphs = [{0: start.tensors, 3: start.operators}]
    m.layer(CALL_ONCE, [], None, 103, {0: scalar("i", 1)})
    handle = handle_in(m)
    old = m.layer(READ_VARIABLE, [handle], m.tensor([2], [1]))
    m.outputs = [m.layer(ADD, [old, m.input([2], [1])], m.tensor([2], [1]), OPTIONS[ADD], {})]
    m.layer(ASSIGN_VARIABLE, [handle, m.outputs[0]], None)
    return m.write()


def test_a_variable_is_set_once_and_kept_between_passes():
    running_total()
    assay(*EVAL, *["--input", write_npy("x.npy", [2], [1, -3])] * 3)
    assert [output(f"{n}-0") for n in range(3)] == [[11, 17], [12, 14], [13, 11]]


def test_only_a_backend_that_takes_models_is_judged_on_variables():
    _, report = report_of("run", "--backend", "simd", "--model", running_total())
    outcomes = [layer["outcome"] for layer in report["layers"]]
    assert outcomes == [*["unsupported"] * 3, "passed", *["unsupported"] * 3]


@pytest.fixture
def fusing(kit_on_the_path):
    program = f"exec:'{PYTHON}' '{ROOT}/conformance/tests/backends/fusing.py'"
    return ("run", "--backend", program, "--profile", "litert")


def test_a_runtime_gets_each_chain_and_the_whole_model(fusing):
    assay("gen", "--model", chain(ADD, MUL, SUB), "--op", "tfl.model", "--out", "out")
    families = {case["id"].split("/")[2] for case in read_lines("out/tfl.model.jsonl")}
    assert families == {"layers-0-1", "layers-1-2", "layers-0-1-2", "whole"}
    _, report = report_of(*fusing, "--model", "m.tflite")
    assert [row["passed"] for row in report["by_type"] if row["op"] == "tfl.model"] == [4]


def test_a_fault_between_two_layers_is_narrowed_to_them(fusing):
    printed, report = report_of(*fusing, "--model", chain(ADD, ADD, SUB, MUL, ADD), status=1)
    assert [layer["outcome"] for layer in report["layers"]] == ["passed"] * 5
    assert len(report["groups"]) == 1
    tiles = html.parse("report/index.html").xpath("//svg[@class='tiles']/g")
    assert [n for n, tile in enumerate(tiles) if tile.get("class") == "fail"] == [2, 3]
    assert "SUB (layer 2), then MUL (layer 3)" in printed
    _, small = report_of(
        *fusing, "--model", Path("report/smallest/1.tflite").rename("small.tflite"), status=1
    )
    assert [layer["op"] for layer in small["layers"]] == ["tfl.sub", "tfl.mul"]


def test_the_verdict_names_the_float_chains_that_it_could_not_check():
    m = Model()
    x = m.input([1, 4], kind=F32)
    for _ in range(2):
        x = m.layer(SOFTMAX, [x], m.tensor([1, 4], kind=F32), 9, {0: scalar("f", 1)})
    m.outputs = [x]
    printed = assay("run", "--backend", "litert:reference", "--model", m.write()).stdout
    assert "chains in which a float layer may round" in printed.splitlines()[-1]


def test_the_page_draws_each_layer_in_the_colour_of_its_verdict():
    backend = "fault:sub-swapped-operands"
    report_of("run", "--backend", backend, "--model", chain(ADD, SUB), status=1)
    tiles = html.parse("report/index.html").xpath("//svg[@class='tiles']/g")
    assert [tile.get("class") == "fail" for tile in tiles] == [False, True]


PASSES = """
import sys, numpy
model, name = sys.argv[1:]
if name == "tflm":
    from tflite_micro import runtime
    one = runtime.Interpreter.from_file(model, arena_size=1 << 20)
    first = one.get_input_details(0)
    give, take = lambda x: one.set_input(x, 0), lambda: one.get_output(0)
else:
    from ai_edge_litert.interpreter import Interpreter, OpResolverType
    one = Interpreter(model, experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    one.allocate_tensors()
    first, last = one.get_input_details()[0], one.get_output_details()[0]
    give, take = lambda x: one.set_tensor(first["index"], x), lambda: one.get_tensor(last["index"])
random = numpy.random.default_rng(1)
for n in range(3):
    x = random.integers(-128, 128, first["shape"], numpy.int8)
    give(x)
    one.invoke()
    numpy.save(f"x{n}.npy", x)
    print(take().ravel().tolist())
"""


@pytest.mark.parametrize("runtime", ["litert", "tflm"])
@pytest.mark.parametrize("model", REAL_MODELS, ids=[path.stem for path in REAL_MODELS])
def test_the_outputs_of_a_real_model_are_those_of_each_runtime(model, runtime):
    if (model.stem, runtime) == ("person_detect", "litert"):
        pytest.skip("LiteRT refuses this file, whose biases name an axis that they lack")
    theirs = succeed(PYTHON, "-c", PASSES, model, runtime).splitlines()[-3:]
    inputs = [word for n in range(3) for word in ("--input", f"x{n}.npy")]
    assay("eval", "--model", model, "--profile", runtime, "--out", "out", *inputs)
    assert [str(output(f"{n}-0")) for n in range(3)] == theirs

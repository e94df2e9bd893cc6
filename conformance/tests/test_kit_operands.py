"""Variadic inputs, bool, int4 and state, through both kits and the C export."""

import re
import tarfile
from pathlib import Path

import pytest
from harness import BUILD, PYTHON, ROOT, assay, report_of, write_lines
from projects import STRICT, configure, flash_of, starter_source, succeed

KIT = ROOT / "conformance/kit"
BUILT_KIT = (f"-I{KIT}/include", f"-L{BUILD}/lib", "-lassay_kit")
# Their kits know neither int4 nor state.
RELEASES = [ROOT / f"conformance/tests/stored/{name}/sources.tar.gz" for name in ("0.1", "2026-12")]


def tensor(kind, shape, values, **more):
    return {"type": kind, "shape": shape, "values": list(values)} | more


def weights(kind, shape, values):
    return tensor(kind, shape, values, scale=1, constant=True)


def joining(count):
    parts = [tensor("i16", [2, k % 3 + 1], range(k, k + k % 3 * 2 + 2)) for k in range(count)]
    return {"id": "variadic", "op": "tfl.concatenation", "attrs": {"axis": 1}, "inputs": parts}


def layer(kind):
    """Its nine weights end in half a byte, and the second row starts in one."""
    w = weights(kind, [3, 3], [1, -8, 7, -1, 0, 3, 2, -5, -3])
    return {
        "id": "int4" if kind == "i4" else "int8",
        "op": "tfl.fully_connected",
        "inputs": [tensor("i8", [1, 3], [1, 2, 4], scale=1), w],
        "outputs": [{"type": "i8", "scale": 1}],
    }


CASES = {
    "variadic": joining(7),
    "bool": {
        "id": "bool",
        "op": "tfl.logical_and",
        "inputs": [tensor("i1", [4], [0, 0, 1, 1]), tensor("i1", [4], [0, 1, 0, 1])],
    },
    "int4": layer("i4"),
    "state": {
        "id": "state",
        "op": "tfl.svdf",
        "attrs": {"rank": 1, "activation": "RELU"},
        "inputs": [
            tensor("i8", [1, 2], [1, 2], scale=1),
            weights("i8", [2, 2], [1, 2, 3, 4]),
            weights("i16", [2, 3], [1, 0, 2, 0, 1, 1]),
            None,
            tensor("i16", [1, 6], [1, 2, 3, 4, 5, 6], scale=1),
        ],
        "outputs": [{"type": "i8", "scale": 1}],
    },
}

# The right kernels are the starters, of which one has to learn int4.
FOR_INT4 = (
    ('"i8"', '"i8xi4"'),
    ("*w++", "assay_int4_at(w, (size_t)(c * p->depth + i))"),
    ("w[c * p->depth + i]", "assay_int4_at(w, (size_t)(c * p->depth + i))"),
)
ON_A_COPY = """int16_t copy[6];
  for (int i = 0; i < 6; ++i) copy[i] = state[i];
  state = copy;
  for (int32_t batch"""
MISTAKES = {
    "variadic": ("x[k].data", "x[k % 6].data"),
    "bool": ("y[i] = ", "y[i] = 255 * "),
    "int4": ("(size_t)(c * p->depth + i)", "(size_t)(c * p->depth + i) ^ 1"),
    "state": ("for (int32_t batch", ON_A_COPY),
}
MAIN = """#include <stdio.h>
#include "{header}"
extern const assay_backend {names};
void print(const char* text);
int main(void) {{
  const assay_op ops[] = {{{ops}}};
  const assay_backend backend = {{.ops = ops, .op_count = sizeof ops / sizeof *ops}};
  return {serve};
}}
"""
PRINT = "void print(const char* text) { fputs(text, stdout); }\n"


def edited(source, *edits):
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def kernel(kind, *edits):
    return edited(starter_source(CASES[kind]["op"]), *(FOR_INT4 if kind == "int4" else ()), *edits)


def kernels(is_right):
    return [kernel(kind) if is_right else kernel(kind, MISTAKES[kind]) for kind in CASES]


def write_program(sources, header, serve):
    """One backend with the entries of all the sources. Returns its files."""
    names = [f"kernel{number}" for number in range(len(sources))]
    for name, source in zip(names, sources, strict=True):
        Path(f"{name}.c").write_text(source.replace("my_backend", name))
    ops = ", ".join(f"{name}.ops[0]" for name in names)
    Path("main.c").write_text(
        MAIN.format(header=header, names=", ".join(names), ops=ops, serve=serve)
    )
    return ["main.c", *(f"{name}.c" for name in names)]


def on_the_host(*sources, kit=BUILT_KIT):
    files = write_program(sources, "assay/host.h", "assay_serve_stdio(&backend)")
    succeed("cc", *files, *kit, "-o", "backend")
    return "exec:./backend"


def self_test(sources, cases, status):
    assay("gen", "--format", "c", "--vectors", write_lines("c.jsonl", cases), "--out", "out")
    sources = [re.sub("#include <assay/.*", '#include "assay_selftest.h"', one) for one in sources]
    serve = (
        "!assay_selftest(&backend, (char[ASSAY_SELFTEST_ARENA]){0}, ASSAY_SELFTEST_ARENA, print)"
    )
    files = write_program(sources, "assay_selftest.h", serve)
    Path("main.c").write_text(Path("main.c").read_text() + PRINT)
    succeed("cc", *STRICT, "-Iout", *files, "out/assay_selftest.c", "-o", "test")
    return succeed("./test", status=status)


def run(backend, cases, status=0):
    given = ("--vectors", write_lines("c.jsonl", cases), "--no-shrink", "--gate", "invalid")
    return report_of("run", "--backend", backend, *given, status=status)[1]


def failures(backend, cases):
    found = run(backend, cases, status=1)["failures"]
    return {one["id"]: f"{one['cause']}: {one['detail']}" for one in found}


def assert_all_pass(backend):
    assert run(backend, CASES.values())["summary"]["passed"] == len(CASES)


def assert_all_fail(backend):
    found = failures(backend, CASES.values())
    assert found.keys() == CASES.keys()
    assert all(words.startswith("wrong values") for words in found.values())
    assert re.search("output 1: .*; state was not updated", found["state"])


def test_the_c_kit_on_the_host():
    assert_all_pass(on_the_host(*kernels(is_right=True)))
    assert_all_fail(on_the_host(*kernels(is_right=False)))


def test_the_c_kit_on_a_cortex_m4(monkeypatch):
    assay("init", "new", "--op", "tfl.svdf", "--target", "cortex-m4")
    monkeypatch.chdir("new")
    serve = ("assay/board.h", "assay_serve_board(&backend)")
    files = " ".join(write_program(kernels(is_right=True), *serve))
    project = Path("CMakeLists.txt")
    project.write_text(edited(project.read_text(), ("kernel.c main.c", files)))
    configure(".")
    succeed("cmake", "--build", "build")
    assert_all_pass("qemu:cortex-m4:build/backend.elf")
    write_program(kernels(is_right=False), *serve)
    succeed("cmake", "--build", "build")
    assert_all_fail("qemu:cortex-m4:build/backend.elf")


def test_the_c_export():
    printed = self_test(kernels(is_right=True), CASES.values(), status=0)
    assert printed.startswith("PASS: 4 passed, 0 failed, 0 skipped")
    printed = self_test(kernels(is_right=False), CASES.values(), status=1)
    assert re.findall(r"FAIL (\w+) .*element", printed) == list(CASES)
    assert "FAIL state output 1 element 0" in printed


IN_PYTHON = """import numpy as np
from assay_kit import Backend
backend = Backend("mine")
@backend.op("tfl.concatenation")
def join(call):
    return np.concatenate([x.data for x in call.inputs], call.attr_int("axis"))
@backend.op("tfl.logical_and")
def both(call):
    return call.inputs[0].data & call.inputs[1].data
@backend.op("tfl.fully_connected", types="i8xi4")
def connect(call):
    x, w = call.inputs
    assert w.packed and w.data.tobytes().hex() == "81f730b20d"
    return x.data @ w.unpacked().T
@backend.op("tfl.svdf")
def step(call):
    x, features, times, before = call.inputs
    y, state = call.outs
    assert call.states == [(4, 1)] and np.shares_memory(state, before.data)
    memory = state.reshape(times.shape)
    memory[:] = np.c_[memory[:, 1:], features.data @ x.data[0]]
    y[0] = (memory * times.data).sum(axis=1)
    return y, state
backend.serve()
"""
MISTAKES_IN_PYTHON = (
    ("in call.inputs]", "in call.inputs[::-1]]"),
    ("data & call", "data | call"),
    ("w.unpacked()", "(w.unpacked() & 15)"),
    ("state.reshape(times.shape)", "state.reshape(times.shape).copy()"),
)


def in_python(source, monkeypatch, kit=KIT):
    monkeypatch.setenv("PYTHONPATH", str(kit / "python"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    Path("mine.py").write_text(source)
    return f"exec:'{PYTHON}' mine.py"


def test_the_python_kit(monkeypatch):
    assert_all_pass(in_python(IN_PYTHON, monkeypatch))
    assert_all_fail(in_python(edited(IN_PYTHON, *MISTAKES_IN_PYTHON), monkeypatch))


@pytest.mark.parametrize("types", ["i8", ""])
def test_an_entry_that_does_not_name_int4_gets_none(types, monkeypatch):
    cases = [layer("i8"), layer("i4")]
    source = edited(starter_source("tfl.fully_connected"), ('"i8"', f'"{types}"' if types else "0"))
    python = edited(IN_PYTHON, ("i8xi4", types), ("assert w.packed and", "assert not w.packed #"))
    for backend in (on_the_host(source), in_python(python, monkeypatch)):
        summary = run(backend, cases)["summary"]
        assert (summary["passed"], summary["unsupported"]) == (1, 1)
        listed = assay("run", "--backend", backend, "--vectors", "c.jsonl", "--list").stdout
        assert "i8" in listed
        assert "i8xi4" not in listed
    assert self_test([source], cases, status=0).startswith("PASS: 1 passed, 0 failed, 1 skipped")


@pytest.mark.parametrize(
    ("kind", "trespass", "words"),
    [
        ("int4", "(void)AT(1)[5]", "read past the end of its input w: at byte 5 of a buffer of 5"),
        ("state", "AT(4)[12] ^= 1", "wrote past the end of its state: at byte 12"),
        ("state", "AT(2)[0] ^= 1", "changed its input weights_time"),
        ("state", "AT(2)[0] ^= 1, AT(2)[0] ^= 1", "its input weights_time, which is read-only"),
        ("variadic", "(void)AT(6)[4]", "read past the end of one of its inputs x: x6: at byte 4"),
    ],
)
def test_memory_is_checked(kind, trespass, words):
    at = "#define AT(i) ((volatile uint8_t*)call->inputs[i].data)\n"
    source = at + kernel(kind, ("  return ASSAY_OK;\n}", f"{trespass}; return ASSAY_OK; }}"))
    assert words in failures(on_the_host(source), [CASES[kind]])[kind]


def test_the_last_of_the_most_inputs_has_a_fence_and_a_small_target_declines_them():
    assert run(on_the_host(kernel("variadic")), [joining(1024)])["summary"]["passed"] == 1
    too_far = "(void)((volatile char*)x[1023].data)[4]; size_t rows"
    backend = on_the_host(kernel("variadic", ("size_t rows", too_far)))
    assert "x1023: at byte 4" in failures(backend, [joining(1024)])["variadic"]
    assay("init", "port", "--op", "tfl.concatenation", "--target", "port")
    Path("main.c").write_text(SMALL_TARGET)
    succeed("cc", *STRICT, "-Iport", "main.c", "port/assay_port.c", "-o", "small")
    summary = run("exec:./small", [joining(7), joining(100) | {"id": "many"}])["summary"]
    assert (summary["passed"], summary["unsupported"]) == (1, 1)


SMALL_TARGET = """#include <unistd.h>
#include "assay_port.h"
static size_t get(void* file, uint8_t* to, size_t most) { return read(*(int*)file, to, most); }
static bool put(void* file, const uint8_t* from, size_t n) { return file && write(1, from, n) > 0; }
int main(void) {
  static uint8_t arena[8192];
  return !assay_port_serve(&(assay_port_io){get, put, NULL, &(int){0}}, arena, sizeof arena);
}
"""
IDLE = """#include <assay/kit.h>
static assay_status run(assay_call* call) { return ASSAY_OK; }
static const assay_op op = {.name = "%s", .run = run, .types = "i8 %s"};
const assay_backend my_backend = {.ops = &op};
"""


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_a_released_kit_declines_what_it_would_misread(release, monkeypatch):
    with tarfile.open(release) as archive:
        archive.extractall()
    old = Path("conformance/kit").resolve()
    kit = (f"-I{old}/include", *old.glob("src/*.c"), *old.glob("host/*.c"))
    in_c = on_the_host(IDLE % ("tfl.fully_connected", "i8xi4"), IDLE % ("tfl.svdf", ""), kit=kit)
    for backend in (in_c, in_python(IN_PYTHON, monkeypatch, old)):
        found = failures(backend, [CASES["int4"], CASES["state"]])
        assert ["needs a newer" in words for words in found.values()] == [True, True]


def test_an_invalid_case_has_an_output_of_the_type_of_its_state(monkeypatch):
    checks = (
        "assert not call.states and (call.outputs[1].type, call.outputs[1].scale) == ('i16', 1)"
    )
    source = edited(
        IN_PYTHON,
        ("import Backend", "import Backend, Rejected"),
        ("y, state = call.outs", f"{checks}; raise Rejected"),
    )
    invalid = CASES["state"] | {"attrs": {"rank": 0}}
    summary = run(in_python(source, monkeypatch), [CASES["bool"], invalid])["summary"]
    assert summary["passed"] == 2


def test_i4_data_of_a_plain_type_is_not_packed():
    case = {"id": "i4", "op": "tfl.concatenation", "inputs": [tensor("i4", [3], [-8, 7, -1])] * 2}
    source = kernel("variadic", ("assay_data_size(&x[k])", "x[k].count"))
    assert run(on_the_host(source), [case])["summary"]["passed"] == 1


@pytest.mark.parametrize("kind", CASES)
def test_a_starter_and_the_second_opinion_pass_generated_cases(kind):
    chosen = ("--op", CASES[kind]["op"], *(("--type", "i8xi4") if kind == "int4" else ()))
    for backend in (on_the_host(kernel(kind)), "eigen"):
        report = report_of("run", "--backend", backend, *chosen, "--gate", "disputed")[1]
        assert report["summary"]["passed"] > 10


@pytest.mark.parametrize("ops", [(), ("--op", "tfl.depthwise_conv_2d")], ids=["all", "largest"])
def test_the_c_export_pays_for_the_decoders_that_it_links(ops):
    printed = assay("gen", "--format", "c", "--suite", "smoke", *ops, "--out", "out").stdout
    promised = int(re.search(r"at most (\S+) bytes", printed)[1].replace(",", ""))
    flags = ("-march=rv32imc", "-mabi=ilp32", "-O2", "-ffreestanding")
    succeed("riscv64-unknown-elf-gcc", *flags, "-c", "out/assay_selftest.c")
    assert flash_of("assay_selftest.o") <= promised <= 32768

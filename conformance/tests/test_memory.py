"""What a kernel may do to memory: fences, read-only inputs, scratch sizes and working in place."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, assay, report_of, row_case, write_lines
from projects import configure, succeed

KIT = ROOT / "conformance/kit"
KERNEL = ROOT / "conformance/tests/backends/trespassing.c"
FENCED = ["host", "cortex-m4", "cortex-m55", "rv32"]
ABSURD = "asked for an absurd amount of scratch"


def layer(channels):
    x = {"type": "i8", "shape": [1, 1], "scale": 1, "zero_point": 0, "values": [0]}
    return {
        "id": f"layer/{channels}",
        "op": "tfl.fully_connected",
        "inputs": [x, x | {"shape": [channels, 1], "values": [0] * channels}],
        "outputs": [{"type": "i8", "scale": 2, "zero_point": 0}],
    }


def build(folder, target, *options, kit=None):
    assay("init", folder, "--op", "tfl.sub", "--target", target)
    shutil.copy(KERNEL, f"{folder}/kernel.c")
    if kit:
        shutil.rmtree(f"{folder}/assay")
        shutil.copytree(kit, f"{folder}/assay")
    configure(folder, *options)
    succeed("cmake", "--build", f"{folder}/build")
    program = Path(folder, "build/backend").resolve()
    return f"exec:'{program}'" if target == "host" else f"qemu:{target}:{program}.elf"


@pytest.fixture(scope="module")
def backend_for(tmp_path_factory):
    built = {}

    def get(target):
        if target not in built:
            built[target] = build(tmp_path_factory.mktemp(target), target)
        return built[target]

    return get


def judge(backend, cases, status=1):
    """The verdict's line, the report, and each failure by its id."""
    vectors = write_lines("cases.jsonl", cases)
    run = ("run", "--backend", backend, "--vectors", vectors, "--no-shrink", "--jobs", 1)
    text, report = report_of(*run, status=status)
    (verdict,) = re.findall("^(?:PASS|FAIL): .*", text, re.MULTILINE)
    return verdict, report, {failure["id"]: failure for failure in report["failures"]}


def causes(failures):
    return {name: failure["cause"] for name, failure in failures.items()}


@pytest.mark.parametrize("target", FENCED)
def test_reads_outside_and_writes_that_are_undone_fail_with_their_place(backend_for, target):
    cases = [*map(row_case, range(1, 11)), *map(layer, range(1, 7))]
    verdict, report, failures = judge(backend_for(target), cases)
    places = {name: int(one["detail"].split()[2]) for name, one in failures.items()}
    assert {name: (cause, places[name]) for name, cause in causes(failures).items()} == {
        "row/2": ("read past the end of its input b", 8),
        "row/3": ("read before the start of its input a", -4),
        "row/4": ("read past the end of its output", 16),
        "row/5": ("read or wrote far past the end of its input a", 40000),
        "row/6": ("wrote to its input b, which is read-only", 4),
        "row/7": ("wrote to its input a, which is read-only", 0),
        "row/8": ("wrote to its input a, which is read-only", 0),
        "row/9": ("read past the end of scratch buffer 7", 12),
        "layer/2": ("read past the end of its multipliers", 8),
        "layer/3": ("wrote to its shifts, which is read-only", 4),
        "layer/4": ("changed its multipliers", 8),
        "layer/5": ("wrote to its input w, which is read-only", 0),
    }
    assert report["summary"]["passed"] == 4
    assert "not checked" not in verdict
    assert ("at pc 0x" in failures["row/2"]["detail"]) == (target != "host")


@pytest.mark.parametrize("target", [*FENCED, "cortex-m0"])
def test_an_absurd_scratch_size_fails_with_the_size(backend_for, target):
    _, report, failures = judge(backend_for(target), map(row_case, range(11, 16)))
    assert causes(failures) == {
        **dict.fromkeys(["row/11", "row/12", "row/13"], ABSURD),
        "row/14": "misused the kit",
    }
    wrapped = 2 ** (64 if target == "host" else 32) - 16
    assert f"{wrapped} bytes, which is -16 as" in failures["row/11"]["detail"]
    assert f"{2**32 - 16} bytes, which is -16 as" in failures["row/12"]["detail"]
    assert failures["row/13"]["detail"] == "100000000 bytes"
    # 50,000 bytes are more than the Cortex-M0 has, but not absurd.
    assert report["summary"]["passed"] == 1
    assert any("too large" in note for note in report["notes"]) == (target == "cortex-m0")


@pytest.mark.parametrize("target", [*FENCED, "cortex-m0"])
def test_an_entry_that_works_in_place_is_run_on_each_input(backend_for, target):
    _, report, failures = judge(backend_for(target), map(row_case, range(30, 34)))
    assert causes(failures) == {
        "row/31": "wrong values, in place on its input a",
        "row/32": "wrong values, in place on its input b",
        "row/33": "wrong values, in place on its input a",
    }
    assert report["summary"]["passed"] == 1


@pytest.mark.parametrize("target", FENCED)
def test_flash_is_read_only(backend_for, target):
    failures = judge(backend_for(target), map(row_case, [40, 41, 42]))[2]
    assert {name: one["kind"] for name, one in failures.items()} == {
        "row/41": "crash",
        "row/42": "crash",
    }


def test_the_terminal_says_that_a_failure_was_in_place(backend_for):
    cases = write_lines("cases.jsonl", [row_case(32)])
    done = assay("run", "--backend", backend_for("host"), "--vectors", cases, status=1)
    assert ", in place on its input b" in done.stdout


def test_the_output_is_never_put_on_a_constant(backend_for):
    case = row_case(32)
    case["inputs"][1]["constant"] = True
    judge(backend_for("host"), [case], status=0)


def test_a_core_without_an_mpu_says_what_it_cannot_see(backend_for):
    verdict, report, _ = judge(backend_for("cortex-m0"), map(row_case, [2, 6]), status=0)
    assert report["unchecked"] == ["reads past a buffer", "writes to an input that are undone"]
    assert "not checked: reads past a buffer" in verdict
    assert causes(judge(backend_for("cortex-m0"), [layer(4)])[2]) == {
        "layer/4": "changed its multipliers"
    }


@pytest.mark.parametrize("target", ["cortex-m4", "cortex-m55"])
def test_the_trap_on_unaligned_accesses_spares_memcpy(backend_for, target):
    cases = [*map(row_case, [20, 21, 22]), layer(1)]
    judge(backend_for(target), cases, status=0)
    failures = judge(build("trapping", target, "-DASSAY_TRAP_UNALIGNED=ON"), cases)[2]
    assert causes(failures) == {"row/21": "hard fault: unaligned access"}


def test_a_core_without_that_trap_refuses_the_option():
    assay("init", "new", "--op", "tfl.sub", "--target", "rv32")
    succeed("cmake", "-S", "new", "-B", "new/build", "-DASSAY_TRAP_UNALIGNED=ON", status=1)


@pytest.mark.parametrize(
    ("target", "unchecked"),
    [
        ("host", "writes to an input that are undone"),
        ("cortex-m55", "reads and writes past a buffer, writes to an input, scratch sizes"),
    ],
)
def test_the_first_kit_cannot_hide_an_absurd_size_and_says_what_it_lacks(target, unchecked):
    with tarfile.open(ROOT / "conformance/tests/stored/0.1/sources.tar.gz") as sources:
        sources.extractall()
    backend = build("old", target, "-DCMAKE_C_FLAGS=-DOLD_KIT", kit="conformance/kit")
    verdict, report, failures = judge(backend, [*map(row_case, [1, 6, 11, 15]), layer(7)])
    assert causes(failures) == {"row/11": ABSURD, "layer/7": ABSURD}
    assert report["summary"]["passed"] == 3
    assert f"not checked: {unchecked}" in verdict


def test_more_inputs_than_fences_are_not_too_large():
    case = row_case(1)
    case["inputs"] *= 50
    vectors = write_lines("many.jsonl", [case])
    _, report = report_of("run", "--backend", "simd", "--vectors", vectors, "--gate", "invalid")
    assert report["summary"]["passed"] == 1


def test_the_c_export_checks_scratch_sizes_and_works_in_place():
    vectors = write_lines("cases.jsonl", [*map(row_case, [0, 1, 13, 31, 32]), layer(1)])
    assay("gen", "--format", "c", "--out", "out", "--vectors", vectors)
    Path("main.c").write_text(
        '#include <stdio.h>\n#include "assay_selftest.h"\n'
        + re.sub("#include <assay/.*", "", KERNEL.read_text())
        + "static void print(const char* text) { fputs(text, stdout); }\n"
        "static uint8_t arena[ASSAY_SELFTEST_ARENA];\n"
        "int main(void) { return !assay_selftest(&my_backend, arena, sizeof arena, print); }\n"
    )
    succeed("cc", "-Iout", "main.c", "out/assay_selftest.c", "-o", "selftest")
    assert sorted(succeed("./selftest", status=1).splitlines()) == [
        f"FAIL row/0 asked for scratch of {2**64 - 1}",
        "FAIL row/13 asked for scratch of 100000000",
        "FAIL row/31 element 0 in place",
        "FAIL row/32 element 0 in place",
        "FAIL: 2 passed, 4 failed, 0 skipped; not checked: reads past a buffer, "
        "writes to an input that are undone",
    ]


PYTHON_BACKEND = """
import ctypes
import numpy as np
from assay_kit import Backend

backend = Backend("mine")

@backend.op("tfl.sub", in_place=True)
def sub(call):
    a, b = (x.data for x in call.inputs)
    if len(a) == 2:
        ctypes.memset(a.ctypes.data, int(a[0]), 1)
    if len(a) == 3:
        call.out[:] = a
        return np.subtract(call.out, b, out=call.out)
    return a - b if len(a) == 4 else np.subtract(a, b, out=call.out)

backend.serve()
"""


def python_backend(source):
    Path("mine.py").write_text(source)
    return f"exec:PYTHONPATH='{KIT}/python' '{PYTHON}' -B mine.py"


def test_python_inputs_are_read_only_to_native_code_and_outputs_lie_on_them():
    verdict, report, failures = judge(python_backend(PYTHON_BACKEND), map(row_case, range(1, 6)))
    assert causes(failures) == {
        "row/2": "killed by SIGSEGV (Segmentation fault)",
        "row/3": "wrong values, in place on its input b",
        "row/4": "misused the kit, in place on its input a",
    }
    assert report["summary"]["passed"] == 2
    assert "not checked: reads and writes past a buffer, misaligned buffers, leaks" in verdict


def test_a_runtime_that_is_given_a_model_says_that_its_memory_is_not_checked():
    source = PYTHON_BACKEND.replace("in_place=True", 'model="tflite"')
    verdict, _, _ = judge(python_backend(source), [row_case(1)], status=0)
    assert "not checked: the kernel's use of memory" in verdict


def test_a_backend_that_declares_no_limit_cannot_call_a_case_too_large():
    refusal = "Backend._reply = lambda *_: bytes([1, 1, 6])  # status 3\nbackend.serve()"
    backend = python_backend(PYTHON_BACKEND.replace("backend.serve()", refusal))
    assert causes(judge(backend, [row_case(4)])[2]) == {"row/4": "called a case too large"}

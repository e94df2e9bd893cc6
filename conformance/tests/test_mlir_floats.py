"""MLIR's folder and lowerings on the float ops, and the exports for other tools."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import ASSAY, ROOT, assay, built_backend, read_lines, report_of, write_lines

OPS = ("--op", "arith.subf", "--op", "vector.extractelement", "--gate", "invalid")
MLIR_19 = ("--mlir-build", "/usr/lib/llvm-19")
B4 = ROOT / "conformance/known/mlir-jit-native-bf16.jsonl"


def flushes_bf16(*backend):
    """Whether LLVM picks the flushing instruction, which it can only if this processor has it."""
    if not {"avx512_bf16", "avx_ne_convert"} & set(Path("/proc/cpuinfo").read_text().split()):
        return False
    witness = write_lines("b4.jsonl", [read_lines(B4)[0]["witness"]])
    run = [ASSAY, "run", "--backend", *backend, "--vectors", witness]
    return subprocess.run(run, capture_output=True, check=False).returncode == 1


def ops_of(backend):
    return ("--op", "arith.subf") if backend.endswith("emulate") else OPS


@pytest.mark.parametrize(("backend", "faults"), [("fold", {"A5"}), ("emulate", {"A2", "A4"})])
def test_the_suite_rediscovers_real_faults_and_nothing_else(backend, faults):
    known = ROOT / f"conformance/known/mlir-22-{backend}.jsonl"
    _, report = report_of("run", "--backend", f"mlir:{backend}", *ops_of(backend), "--known", known)
    causes = {re.search(r"pattern (\w+)", one["cause"])[1] for one in report["known_failures"]}
    assert causes == faults


def test_the_crash_comes_with_a_file_that_repeats_it():
    text, _ = report_of("run", "--backend", "mlir:fold", "--filter", "*/i8/poison/0", status=1)
    alone = re.search("alone: +(.*)", text)[1]
    assert subprocess.run(alone.split(), capture_output=True, check=False).returncode < 0


@pytest.mark.parametrize(
    ("backend", "least"),
    [
        (("mlir:jit",), 8000),
        (("mlir:fold", *MLIR_19), 7000),
        (("mlir:jit", *MLIR_19), 6000),
        (("mlir:emulate", *MLIR_19), 400),
    ],
)
def test_the_others_pass(backend, least):
    known = ("--known", B4) if backend[0] == "mlir:jit" and flushes_bf16(*backend) else ()
    _, report = report_of("run", "--backend", *backend, *ops_of(backend[0]), *known)
    assert report["summary"]["passed"] >= least


def run_export(path):
    command = re.search("// RUN: (.*)", path.read_text())[1]
    command = command.replace("%s", str(path)).replace("LIBDIR", "/usr/lib/llvm-22/lib")
    environment = {**os.environ, "PATH": f"/usr/lib/llvm-22/bin:{os.environ['PATH']}"}
    return subprocess.run(
        command, shell=True, env=environment, capture_output=True, text=True, check=False
    )


def test_exported_programs_pass_and_fail_once_they_add():
    assert (
        "left out: " in assay("gen", "--format", "mlir", "--suite", "smoke", "--out", "out").stdout
    )
    programs = sorted(Path("out").glob("*.mlir"))
    assert len(programs) == 17 + 26
    for program in programs:
        done = run_export(program)
        if program.name == "arith.subf.bf16.mlir" and flushes_bf16("mlir:jit"):
            assert done.returncode == 1
            assert "FAIL arith.subf/bf16/subnormals/" in done.stdout
            continue
        assert (done.returncode, done.stdout.split(", ")[-1]) == (0, "0 wrong lanes\n"), done.stderr
    program = Path("out/arith.subf.f32.mlir")
    program.write_text(program.read_text().replace("= arith.subf", "= arith.addf"))
    done = run_export(program)
    assert done.returncode == 1
    assert "FAIL arith.subf/f32/ties/0 element 0\n" in done.stdout


def test_an_id_stays_text_in_an_exported_program():
    name = 'a "%s" \\ \n é'
    one = {"type": "f32", "shape": [], "values": [1]}
    case = {"id": name, "op": "arith.subf", "inputs": [one, one], "expected": {"outputs": [one]}}
    vectors = ("--vectors", write_lines("c.jsonl", [case]), "--own-answers")
    assay("gen", "--format", "mlir", *vectors, "--out", "out")
    assert run_export(Path("out/arith.subf.f32.mlir")).stdout.startswith(f"FAIL {name} element 0\n")


def test_an_export_is_not_taken_for_vectors():
    assay("gen", "--format", "testfloat", "--filter", "*/f16/ties/0", "--out", "out")
    assert "is an export" in assay("run", "--backend", "simd", "--vectors", "out", status=2).stderr
    selection = ("--op", "tfl.sub", "--suite", "smoke")
    done = assay("gen", "--format", "testfloat", *selection, "--out", "out", status=2)
    assert "can express none" in done.stderr


@pytest.mark.parametrize("function", ["f32_sub", "f64_sub"])
def test_testfloat_lines_and_flags_are_the_hardwares(function):
    assay(
        "gen", "--format", "testfloat", "--filter", f"arith.subf/{function[:3]}/*", "--out", "out"
    )
    checker = built_backend("testfloat_lines").removeprefix("exec:").strip("'")
    for rounding in ("rnear_even", "rmin", "rmax", "rminMag"):
        lines = Path(f"out/{function}.{rounding}.txt").read_text()
        assert {line[-2:] for line in lines.splitlines()} == {"00", "01", "05", "10"}
        for text, status in ((lines, 0), (lines.replace(" 05\n", " 01\n", 1), 1)):
            done = subprocess.run([checker, rounding], input=text, text=True, check=False)
            assert done.returncode == status

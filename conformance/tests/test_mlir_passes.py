"""The backend mlir:opt, and the bugs that it has found in MLIR 22."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, assay, report_of

BIN = Path("/usr/lib/llvm-22/bin")
BUGS = sorted((ROOT / "conformance/known/mlir-22").glob("*.mlir"))
NARROWING = "arith-int-range-narrowing=int-bitwidths-supported=8,16,32"


def pass_of(bug):
    return re.search(r"// RUN: mlir-opt --(\S+) %s", bug.read_text())[1]


def on(name, *more):
    return ("--backend", "mlir:opt", "--pass", name, *more)


def causes_in(report):
    return [group["cause"] for group in report["groups"] if "apart" not in group]


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug.stem)
def test_each_known_bug_is_refuted(bug):
    assay("prove", bug, "--pass", pass_of(bug), status=1)
    assay("prove", bug, bug)


def opt(source, *flags):
    command = [BIN / "mlir-opt", *flags]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout


def printed_by(module, arguments):
    """What its function gives when it is compiled and run."""
    declared, result = re.search(r"@f\((.*)\) -> (.*) \{", module).groups()
    types = re.findall(r": (vector<[^>]*>|\w+)", declared)
    lines = [
        f"%a{i} = arith.constant {value}" + ("" if kind == "i1" else f" : {kind}")
        for i, (value, kind) in enumerate(zip(arguments, types, strict=True))
    ]
    uses = ", ".join(f"%a{i}" for i in range(len(types)))
    lines += [f"%r = call @f({uses}) : ({', '.join(types)}) -> {result}"]
    if result == "index":
        lines += ["%w = arith.index_cast %r : index to i64", "vector.print %w : i64"]
    else:
        lines += [f"vector.print %r : {result}"]
    function = module[module.index("func.func") :].rstrip().removesuffix("}")
    function += "" if function.rstrip().endswith("}") else "}"
    source = "\n".join([function, "func.func @main() {", *lines, "return", "}"])
    # A division that has no lowering of its own is spelled out, so that no expansion is trusted.
    source = re.sub(
        r"(%\w+) = arith\.(ceil|floor)divsi (%\w+), (%\w+) : (\w+)", spelled_out, source
    )
    lowering = (
        "--affine-expand-index-ops --convert-vector-to-scf --convert-scf-to-cf"
        " --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"
    )
    run = [BIN / "mlir-runner", "-O0", "-e", "main", "--entry-point-result=void"]
    run += [f"--shared-libs={BIN.parent}/lib/libmlir_c_runner_utils.so"]
    lowered = opt(source, *lowering.split())
    return subprocess.run(
        run, input=lowered, capture_output=True, text=True, check=True
    ).stdout.strip()


def spelled_out(division):
    result, way, a, b, kind = division.groups()
    step, signs = ("addi", "sge") if way == "ceil" else ("subi", "slt")
    return f"""%whole = arith.divsi {a}, {b} : {kind}
        %rest = arith.remsi {a}, {b} : {kind}
        %none = arith.constant 0 : {kind}
        %signs = arith.xori {a}, {b} : {kind}
        %inexact = arith.cmpi ne, %rest, %none : {kind}
        %wanted = arith.cmpi {signs}, %signs, %none : {kind}
        %moves = arith.andi %inexact, %wanted : i1
        %step = arith.extui %moves : i1 to {kind}
        {result} = arith.{step} %whole, %step : {kind}"""


@pytest.mark.parametrize(
    "bug", [bug for bug in BUGS if "// AT:" in bug.read_text()], ids=lambda bug: bug.stem
)
def test_a_wrong_value_shows_when_both_are_run(bug):
    source = bug.read_text()
    arguments, right, wrong = re.search("// AT: (.*) gives (.*), then (.*)", source).groups()
    assert right != wrong
    assert printed_by(source, arguments.split("; ")) == right
    assert printed_by(opt(source, f"--{pass_of(bug)}"), arguments.split("; ")) == wrong


def test_mlir_takes_every_generated_function_and_cse_is_proved():
    _, report = report_of("run", *on("cse"), "--op", "mlir.function", "--shard", "1/8")
    assert report["summary"]["passed"] > 5000
    assert report["summary"]["unsupported"] == 0


@pytest.mark.parametrize(
    "fault", ["adds-nsw", "swaps-subi", "drops-sign", "loses-nan", "swaps-min"]
)
def test_a_wrong_pass_is_caught(fault):
    selection = ("--filter", "*/one-op/*", "--no-shrink")
    _, report = report_of("run", "--backend", f"fault:pass-{fault}", *selection, status=1)
    assert report["summary"]["failed"] > 5


def test_a_failure_is_shrunk_and_comes_with_a_file_that_shows_it():
    printed, report = report_of("run", *on("canonicalize"), "--filter", "*/flags/1??", status=1)
    assert "new poison, from arith." in printed
    assert all("func.func" in one["case"]["attrs"]["function"] for one in report["failures"])
    files = sorted(Path("report/smallest").glob("*.mlir"))
    assert len(files) == len(report["groups"])
    for file in files:
        witness, run, *function = file.read_text().splitlines()
        assert "becomes poison" in witness
        assert len(function) <= 8
        assert shlex.split(run)[2:] == [str(BIN / "mlir-opt"), "--canonicalize", "%s"]
        assay("prove", file, "--pass", "canonicalize", status=1)


def test_crashes_and_invalid_output_fail_and_a_baseline_excuses_them():
    selection = ("--filter", "*/one-op/8?", "--filter", "*/vector-shapes/14??")
    _, report = report_of("run", *on("canonicalize"), *selection, status=1)
    assert any("killed by SIG" in cause for cause in causes_in(report))
    assert any(cause.startswith("the output is invalid") for cause in causes_in(report))
    assay("run", *on("canonicalize"), *selection, "--baseline", "report", "--jobs", 1)
    assay("run", *on("canonicalize"), *selection, "--known", "report/known.jsonl")


def test_mlir_19_is_judged_on_what_it_reads():
    tree = ("--mlir-build", "/usr/lib/llvm-19")
    _, report = report_of("run", *on("cse", *tree), "--suite", "smoke", "--op", "mlir.function")
    assert report["summary"]["passed"] > 80


def test_a_campaign_mutates_the_users_functions():
    Path("mine.mlir").write_text(
        "func.func @f(%x: i13) -> i13 {\n %c = arith.constant 4000 : i13\n"
        " %a = arith.addi %x, %c overflow<nsw> : i13\n %d = arith.constant 1 : i13\n"
        " %b = arith.addi %a, %d overflow<nsw> : i13\n return %b : i13\n}\n"
    )
    assay("prove", "mine.mlir", "--pass", "canonicalize")
    campaign = ("--from", "mine.mlir", "--cases", 1000, "--seed", 1)
    _, report = report_of("fuzz", *on("canonicalize"), *campaign, status=1)
    assert report["summary"]["passed"] > 900
    assert any("i13" in group["smallest"]["operands"] for group in report["groups"])


def test_a_pass_must_be_named_and_known():
    assert "needs a pass" in assay("run", "--backend", "mlir:opt", status=2).stderr
    assert "does not take these passes" in assay("run", *on("no-such"), status=2).stderr
    assert "mlir:opt" in assay("run", "--backend", "simd", "--pass", "cse", status=2).stderr


def test_a_pass_that_runs_only_on_functions_is_nested():
    passes = ("--pass", "affine-simplify-min-max", "cse")
    _, report = report_of("run", "--backend", "mlir:opt", *passes, "--filter", "*/affine-pairs/?")
    assert report["summary"]["passed"] == 10


def test_a_wild_allocation_is_a_crash_of_its_own_function():
    selection = ("--filter", "*/vector-shapes/*", "--no-shrink", "--timeout", 15)
    _, report = report_of("run", *on("affine-expand-index-ops"), *selection, status=1)
    assert {failure["kind"] for failure in report["failures"]} & {"crash", "timeout"} == {"crash"}


# Each of these stands for a bug that was known before the generators were written.
EXPECTED = {
    "canonicalize": [
        "a wrong value, from arith.index_cast",
        "new poison, from arith.addi",
        "a wrong value, from vector.broadcast, vector.shape_cast",
        "SIGSEGV in mlir::AffineExpr::",
    ],
    "int-range-optimizations": ["a wrong value, from arith.ceildivsi"],
    NARROWING: ["new poison, from arith.shrui", "a wrong value, from arith.cmpi"],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_standard_suite_finds(name):
    _, report = report_of("run", *on(name), status=1)
    # Shrinking joins the crashes of one bug, so only a failure has the place of its own.
    causes = causes_in(report) + [failure["cause"] for failure in report["failures"]]
    assert [one for one in EXPECTED[name] if not any(one in cause for cause in causes)] == []

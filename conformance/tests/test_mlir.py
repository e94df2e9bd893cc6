"""The MLIR backends, known failures and baselines."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import (
    BUILD,
    ROOT,
    assay,
    built_backend,
    read_lines,
    report_of,
    row_case,
    rows,
    write_lines,
)

KNOWN = ROOT / "conformance/known"
MLIR_19 = ("--mlir-build", "/usr/lib/llvm-19")
MLIR_22 = ("--mlir-build", "/usr/lib/llvm-22")
SIMPLIFY = ("run", "--backend", "mlir:simplify", "--op", "affine.simplify")
FLATTEN = ("run", "--backend", "mlir:flatten", "--op", "affine.flatten", "--op", "affine.apply")


@pytest.fixture(autouse=True)
def cache_in_the_build_folder(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(BUILD / "cache"))


def patterns(failures):
    return {
        match[1] for failure in failures if (match := re.search(r"pattern (\w+)", failure["cause"]))
    }


def test_a_bare_run_rediscovers_each_fault_with_a_file_that_shows_it():
    text, report = report_of(*SIMPLIFY, *MLIR_22, status=1)
    assert report["summary"]["passed"] + report["summary"]["failed"] >= 10000
    assert patterns(report["failures"]) >= {"W1", "W4", "W5", "W8", "W9", "W10", "C1"}
    assert list(report["backend"]["binaries"]) == ["/usr/lib/llvm-22/bin/mlir-opt"]
    assert len(list(Path("report/failures").glob("*.mlir"))) == len(report["failures"])
    groups = re.findall(r"FAIL affine(.*?)alone: +(.*?)\n", text, re.DOTALL)
    assert len(groups) >= 7
    for group, command in groups:
        alone = subprocess.run(shlex.split(command), capture_output=True, text=True, check=False)
        if "SIGSEGV" in group:
            assert alone.returncode == -11
        else:
            assert re.search(r"affine_\w+<(.*)>}", alone.stdout)[1] in group


@pytest.mark.parametrize(
    ("run", "known"), [(SIMPLIFY, "mlir-22-simplify.jsonl"), (FLATTEN, "mlir-22-flatten.jsonl")]
)
def test_with_its_known_failures_mlir_passes(run, known):
    _, report = report_of(*run, *MLIR_22, "--known", KNOWN / known, "--gate", "invalid")
    assert report["summary"]["known"] > 0
    assert report["summary"]["passed"] > 5000


def test_a_baseline_shows_what_22_fixed_of_19():
    assay(*SIMPLIFY, *MLIR_19, "--report", "old", status=1)
    text, report = report_of(*SIMPLIFY, *MLIR_22, "--baseline", "old", status=1)
    # Both get this one wrong, each in its own way.
    assert patterns(report["failures"]) == {"W5"}
    assert patterns(report["fixed"]) >= {"W3", "W7"}
    assert "Fixed since the baseline" in text
    backward = assay(
        *SIMPLIFY, *MLIR_19, "--baseline", "report", "--filter", "*/near-rule/*", status=1
    )
    assert "pattern W3" in backward.stdout
    assert "another seed" in assay(*SIMPLIFY, "--baseline", "old", "--seed", 1, status=2).stderr


def test_the_flattener_is_built_against_the_tree_that_is_named(monkeypatch):
    # Debian's headers of two releases cannot be installed together.
    Path("my tree/lib/cmake/mlir").mkdir(parents=True)
    config = Path("my tree/lib/cmake/mlir/MLIRConfig.cmake")
    config.write_text("include(/usr/lib/llvm-22/lib/cmake/mlir/MLIRConfig.cmake)")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    run = (*FLATTEN, "--mlir-build", "my tree", "--filter", "*/notation/*")
    _, report = report_of(*run)
    assert next(iter(report["backend"]["binaries"])).startswith(str(Path("cache").resolve()))
    config.write_text("message(FATAL_ERROR broken)")
    assert "build.log" in assay(*run, status=2).stderr
    assert "has no bin/mlir-opt" in assay(*SIMPLIFY, "--mlir-build", ".", status=2).stderr


def test_odd_texts_are_mlirs_to_judge_and_disturb_no_other_case():
    second_op = '() -> (1)>} : () -> () "x.m"() {m = affine_map<() -> (2)'
    texts = [second_op, "(i) ->\r(i + i)", "(i) -> (i) + 1", "(i) -> (i MOD 4)", "(i) -> (i mod 4)"]
    cases = [{"op": "affine.simplify", "attrs": {"map": text}} for text in texts]
    _, report = report_of(*SIMPLIFY, "--vectors", write_lines("odd.jsonl", cases))
    assert (report["summary"]["passed"], report["apart"]["invalid"]["passed"]) == (2, 2)


def test_an_entry_hides_only_its_own_cause():
    entries = [
        entry
        for entry in read_lines(KNOWN / "mlir-22-simplify.jsonl")
        if entry["predicate"] != "W9"
    ]
    _, report = report_of(
        *SIMPLIFY,
        *MLIR_22,
        "--known",
        write_lines("known.jsonl", entries),
        "--filter",
        "*semi-rule*",
        status=1,
    )
    assert patterns(report["failures"]) == {"W9"}


def test_known_failures_by_features_and_stale_entries():
    entry = {
        "reason": "sevens",
        "op": "tfl.sub",
        "kind": "error",
        "features": "elements=7",
        "witness": row_case(7),
    }

    def run(mode, status, **changes):
        known = write_lines("known.jsonl", [{**entry, **changes}])
        done = assay(
            "run",
            "--backend",
            built_backend("misbehaving", mode),
            "--vectors",
            rows(),
            "--known",
            known,
            status=status,
        )
        return done.stdout + done.stderr

    assert "1 known failure" in run("reject", 0)
    assert "known.jsonl:1: its witness passes: sevens" in run("none", 1)
    assert "SIGSEGV" in run("crash", 1)
    assert "hide every failure" in run("reject", 2, features="")
    assert "its own witness" in run("reject", 2, features="elements=8")


def test_check_judges_maps_by_proof():
    cases = [
        {"id": name, "op": "affine.simplify", "attrs": {"map": "(i) -> (i mod 4)"}} for name in "ab"
    ]
    answers = [
        {"id": "a", "map": "(x) -> (x - x floordiv 4 * 4)"},
        {"id": "b", "map": "(x) -> (x)"},
    ]
    check = (
        "check",
        "--vectors",
        write_lines("cases.jsonl", cases),
        "--results",
        write_lines("results.jsonl", answers),
    )
    _, report = report_of(*check, status=1)
    assert [failure["id"] for failure in report["failures"]] == ["b"]
    assert json.loads(Path("report/failures/1.jsonl").read_text())["observed"] == {
        "map": "(x) -> (x)"
    }


def test_an_answer_that_cannot_be_decided_is_no_pass():
    case = {"id": "a", "op": "affine.simplify", "attrs": {"map": "(i) -> (i)"}}
    answer = {"id": "a", "map": "(i) -> (i" + " + 0" * 1000 + ")"}
    check = (
        "check",
        "--vectors",
        write_lines("cases.jsonl", [case]),
        "--results",
        write_lines("results.jsonl", [answer]),
    )
    assert "UNKNOWN" in assay(*check, status=3).stdout

"""An answer in a file counts only if the reference gives it too, or the user asks for it."""

import json
import shutil
from pathlib import Path

import pytest
from harness import assay, read_lines, report_of, row_case, write_lines

SIMD = ("--backend", "simd")
SUB = ("--suite", "smoke", "--op", "tfl.sub", "--type", "i8")
OTHER = "single-rounding"


def evaluated(case):
    return json.loads(assay("eval", "-", stdin=json.dumps(case)).stdout)


def results_of(vectors):
    cases = [one for one in read_lines(vectors) if "outputs" in one["expected"]]
    lines = [{"id": one["id"], "outputs": one["expected"]["outputs"]} for one in cases]
    return ("--results", write_lines("results.jsonl", lines))


def mistyped():
    case = evaluated(row_case(3))
    case["expected"]["outputs"][0]["values"][1] += 1
    return write_lines("cases.jsonl", [evaluated(row_case(2)), case])


@pytest.mark.parametrize(
    "command", [("run", *SIMD), ("score",), ("gen", "--out", "out"), ("check", "--results", "none")]
)
def test_a_mistyped_answer_is_the_files_fault(command):
    Path("none").touch()
    error = assay(*command, "--vectors", mistyped(), status=2).stderr
    assert all(words in error for words in ("cases.jsonl:2", "row/3", "element 1", "No profile"))


def test_so_it_is_in_a_corpus():
    Path("corpus").mkdir()
    shutil.move(mistyped(), "corpus")
    fuzz = ("fuzz", *SIMD, "--cases", 1, "--corpus", "corpus")
    assert "row/3" in assay(*fuzz, status=2).stderr


def test_users_may_go_by_their_own_answers():
    own = ("--vectors", mistyped(), "--own-answers")
    _, report = report_of("run", *SIMD, *own, status=1)
    assert [one["id"] for one in report["failures"]] == ["row/3"]
    assert "--own-answers" in report["groups"][0]["smallest"]["replay"]
    assay("check", *own, *results_of("cases.jsonl"))
    assay("run", *SIMD, *own, "--known", "report/known.jsonl")


@pytest.mark.parametrize(
    "expected",
    [
        {"reject": "no"},
        {"outputs": [{"type": "i32", "shape": [3, 1], "values": [99, 99, 99]}]},
        {"outputs": [{"type": "i64", "shape": [3], "values": [99, 99, 99]}]},
    ],
)
def test_an_answer_of_another_form_is_disputed(expected):
    cases = write_lines("cases.jsonl", [row_case(3) | {"expected": expected}])
    assert "row/3" in assay("run", *SIMD, "--vectors", cases, status=2).stderr


def test_a_case_stored_as_unspecified_is_judged_now():
    stored = row_case(3) | {"expected": {"unspecified": "it once was"}}
    cases = ("--vectors", write_lines("cases.jsonl", [stored]))
    assert "PASS: 1 case" in assay("run", *SIMD, *cases).stdout
    assay("run", "--backend", "fault:sub-swapped-operands", *cases, status=1)


@pytest.mark.parametrize("keeps_profile", [True, False])
def test_vectors_of_one_profile_do_not_pass_for_another(keeps_profile):
    assay("gen", *SUB, "--profile", OTHER, "--out", "golden")
    cases = read_lines("golden/tfl.sub.jsonl")
    assert {one["profile"] for one in cases} == {OTHER}
    for one in [] if keeps_profile else cases:
        del one["profile"]
    check = ("check", "--vectors", write_lines("cases.jsonl", cases), *results_of("cases.jsonl"))
    error = assay(*check, "--profile", "tflite", status=2).stderr
    assert "tfl.sub/i8/" in error
    assert OTHER in error
    assay(*check, "--profile", OTHER)
    assay(*check, status=0 if keeps_profile else 2)


def test_eval_keeps_a_cases_profile_unless_another_is_chosen():
    assay("gen", *SUB, "--profile", OTHER, "--out", "other")
    assay("gen", *SUB, "--out", "usual")
    stored = Path("other/tfl.sub.jsonl")
    assert assay("eval", stored).stdout == stored.read_text()
    remade = assay("eval", stored, "--profile", "tflite").stdout
    assert remade == Path("usual/tfl.sub.jsonl").read_text() != stored.read_text()


def test_a_stored_level_does_not_make_an_invalid_case_gate():
    x = {"type": "i8", "shape": [1], "scale": 2e-39, "values": [1]}
    case = {"op": "tfl.sub", "inputs": [x, x], "outputs": [{"type": "i8", "scale": 3e-39}]}
    cases = write_lines("cases.jsonl", [case | {"level": "core"}])
    assert '"level":"core"' in assay("eval", cases).stdout
    assert '"level":"invalid"' in assay("eval", cases, "--profile", "xnnpack").stdout

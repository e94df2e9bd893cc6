"""A baseline, and the known.jsonl of a report, excuse the same wrong answer and no other."""

import json
import shutil
from pathlib import Path

import pytest
from harness import (
    assay,
    built_backend,
    read_lines,
    report_of,
    row_case,
    rows,
    sample_of,
    write_lines,
)

EXCUSES = [("--baseline", "report"), ("--known", "report/known.jsonl")]
TINY = ("--suite", "tiny")


def results(errors):
    """For rows(3), with the first element of each row off by that much."""
    lines = []
    for length, error in enumerate(errors, start=1):
        values = [99 + error] + [99] * (length - 1)
        output = {"type": "i32", "shape": [length], "values": values}
        lines.append({"id": f"row/{length}", "outputs": [output]})
    return ("--results", write_lines("results.jsonl", lines))


def check(errors, *more, status):
    return assay("check", "--vectors", rows(3), *results(errors), *more, status=status)


@pytest.mark.parametrize("excuse", EXCUSES)
def test_only_the_same_wrong_answer_is_excused(excuse):
    check([0, 1, 1], "--report", "report", status=1)
    check([0, 1, 1], *excuse, status=0)
    check([0, 1, 0], *excuse, status=0)
    for other in ([0, 1, 216], [0, 1, -1], [1, 1, 1]):
        assert "1 of 3 cases failed" in check(other, *excuse, status=1).stdout


@pytest.mark.parametrize("excuse", EXCUSES)
def test_a_report_that_excused_it_hands_it_on(excuse):
    check([0, 1, 0], "--report", "report", status=1)
    check([0, 1, 0], *excuse, "--report", "next", status=0)
    later = (excuse[0], excuse[1].replace("report", "next"))
    check([0, 1, 0], *later, status=0)
    check([0, 2, 0], *later, status=1)


def test_a_baseline_of_the_first_release_is_as_strict():
    check([0, 1, 0], "--report", "report", status=1)
    report = json.loads(Path("report/report.json").read_text())
    del report["failures"][0]["answer"]
    write_lines("report/report.json", [report])
    check([0, 1, 0], "--baseline", "report", status=0)
    check([0, 216, 0], "--baseline", "report", status=1)
    report["known_failures"] = [{"id": "row/3", "kind": "mismatch", "cause": "wrong values"}]
    write_lines("report/report.json", [report])
    assert "write a new baseline" in check([0, 1, 5], "--baseline", "report", status=1).stderr


@pytest.mark.parametrize("excuse", EXCUSES)
def test_another_case_under_the_same_id_is_not_excused(excuse):
    run = ("run", "--backend", built_backend("misbehaving", "crash"), "--vectors")
    report_of(*run, rows(), status=1)
    other = row_case(7)
    other["inputs"][0]["values"][0] = 5
    assay(*run, write_lines("other.jsonl", [row_case(1), other]), *excuse, status=1)


@pytest.mark.parametrize("excuse", EXCUSES)
@pytest.mark.parametrize(
    ("mode", "other"),
    [
        ("crash", "abort"),
        ("write-past", "write-before"),
        ("reject", "decline"),
        ("unwritten", "wrong-shape"),
        ("large-shape", "wrong-shape"),
        ("hang", "crash"),
        ("wrong", "worse-misaligned"),
    ],
)
def test_each_kind_of_failure(excuse, mode, other):
    def run(name):
        backend = built_backend("misbehaving", name)
        return ("run", "--backend", backend, "--vectors", rows(), "--timeout", 0.5, "--no-shrink")

    report_of(*run(mode), status=1)
    assay(*run(mode), *excuse)
    assay(*run(other), *excuse, status=1)


def one_fault_of_each_op():
    lines = [line.split() for line in assay("list", "faults").stdout.splitlines()]
    return sorted({op: name for name, op, *_ in lines}.items())


@pytest.mark.parametrize(("op", "fault"), sample_of(one_fault_of_each_op(), 6))
def test_the_list_is_ready_for_every_op(op, fault):
    run = ("run", "--backend", f"fault:{fault}", *TINY, "--op", op, "--gate", "disputed,invalid")
    _, first = report_of(*run, status=1)
    shutil.move("report", "first")
    status = 0 if first["summary"]["passed"] else 2
    _, again = report_of(*run, "--known", "first/known.jsonl", status=status)
    assert again["summary"]["known"] == first["summary"]["failed"]
    assert not again["stale"]


def test_the_list_goes_stale_when_the_kernel_is_mended():
    run = ("run", *TINY, "--op", "tfl.sub", "--backend")
    report_of(*run, "fault:sub-swapped-operands", status=1)
    done = assay(*run, "simd", "--known", "report/known.jsonl", status=1)
    assert "its witness passes" in done.stdout
    check([0, 1, 0], "--report", "report", status=1)
    assert "its witness passes" in check([0, 0, 0], *EXCUSES[1], status=1).stdout


def test_the_list_of_merged_shards_and_of_a_campaign():
    wrong = ("--backend", "fault:sub-swapped-operands")
    for index in (1, 2):
        assay("run", *wrong, *TINY, "--shard", f"{index}/2", "--report", index, status=1)
    assay("report", 1, 2, "--out", "whole", status=1)
    assay("run", *wrong, *TINY, "--known", "whole/known.jsonl")
    fuzz = ("fuzz", *wrong, "--cases", 400)
    report_of(*fuzz, "--seed", 1, status=1)
    assay(*fuzz, "--seed", 1, *EXCUSES[1])
    assert any("fault" in entry for entry in read_lines("report/known.jsonl"))
    assay("fuzz", "--backend", "fault:sub-adds", "--cases", 400, "--seed", 1, *EXCUSES[1], status=1)


def test_a_list_in_use_is_not_replaced():
    check([0, 1, 0], "--report", "report", status=1)
    before = Path("report/known.jsonl").read_text()
    for _ in range(2):
        check([0, 1, 7], *EXCUSES[1], "--report", "report", status=1)
    assert Path("report/known.jsonl").read_text() == before


def test_an_entry_that_is_only_a_shape_is_named_and_held_to_its_witness():
    check([0, 1, 0], "--report", "report", status=1)
    (entry,) = read_lines("report/known.jsonl")
    del entry["answers"]
    known = ("--known", write_lines("known.jsonl", [entry | {"features": "elements>=2"}]))
    verdict = check([0, 1, 9], *known, status=0).stdout.splitlines()[-1]
    assert "not checked: the wrong answers that known.jsonl:1 excuses" in verdict
    assert "another wrong answer" in check([0, 2, 0], *known, status=1).stdout


@pytest.mark.parametrize("answers", [["12:34"], [], [f"{0:016}:{0:016}"]])
def test_a_damaged_list_is_refused_with_its_line(answers):
    check([0, 1, 0], "--report", "report", status=1)
    (entry,) = read_lines("report/known.jsonl")
    known = write_lines("known.jsonl", [entry | {"answers": answers}])
    assert "known.jsonl:1" in check([0, 1, 0], "--known", known, status=2).stderr

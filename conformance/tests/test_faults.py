"""The catalogue of wrong kernels, and the score."""

import json
import re
from pathlib import Path

import pytest
from harness import SMOKE, assay, read_lines, report_of, row_case, write_lines

EXPORTED_OPS = ("tfl.sub", "tfl.strided_slice", "arith.subf", "vector.extractelement")
# They need a row of over 32,768 elements, or sums of hundreds of products for each of many outputs.
BEYOND_TINY = [
    "arg_max.first-in-16-bits",
    "arg_min.first-in-16-bits",
    "transpose_conv.sum-in-32-bits",
    *(f"unidirectional_sequence_lstm.{gate}h-sum-in-32-bits" for gate in "ofig"),
]


def score(*selection):
    return [json.loads(line) for line in assay("score", "--json", *selection).stdout.splitlines()]


def test_standard_catches_every_fault_and_not_by_luck():
    entries = score()
    assert len(entries) == len(assay("list", "faults").stdout.splitlines()) >= 150
    assert [entry["fault"] for entry in entries if entry["cases"] < 3] == []


def test_smoke_catches_every_fault():
    entries = score("--vectors", SMOKE)
    assert len(entries) == len(assay("list", "faults").stdout.splitlines())
    assert [entry["fault"] for entry in entries if not entry["caught"]] == BEYOND_TINY
    for fault in BEYOND_TINY[:4]:
        assay("run", "--backend", f"fault:{fault}", "--fail-fast", "--no-shrink", status=1)


@pytest.mark.parametrize("step", [1, 200])
def test_each_fault_really_fails_as_a_backend(step):
    cases = {case["id"]: case for file in SMOKE.glob("*.jsonl") for case in read_lines(file)}
    for entry in score("--vectors", SMOKE)[::step]:
        if entry["fault"] in BEYOND_TINY:
            continue
        witness = json.dumps(cases[entry["smallest"]])
        run = ("run", "--backend", f"fault:{entry['fault']}", "--vectors", "-", "--no-shrink")
        assert "flaky" not in assay(*run, stdin=witness, status=1).stdout


@pytest.mark.parametrize("op", EXPORTED_OPS)
def test_32_kib_of_c_catch_95_percent(op):
    assay("gen", "--format", "c", "--budget", "32K", "--op", op, "--out", "out")
    ids = re.findall(rf'\{{"({op}/[^"]+)"', Path("out/assay_selftest.c").read_text())
    printed = assay("score", "--op", op, "--budget", "32K", "--at-least", 95).stdout
    assert printed.endswith(f"caught by {len(ids)} cases\n")


def test_a_miss_is_real_and_so_is_a_catch():
    vectors = write_lines("mine.jsonl", [row_case(3)])
    printed = assay("score", "--vectors", vectors, "--at-least", 50, status=1).stdout
    assert re.search(r"Missed.*\n(  .*\n)*  sub-single-rounding ", printed)
    assert "slice-" not in printed
    entries = score("--vectors", vectors)
    assert 0 < sum(entry["caught"] for entry in entries) < len(entries) / 2
    for entry in entries:
        backend = f"fault:{entry['fault']}"
        run = ("run", "--backend", backend, "--vectors", vectors, "--no-shrink")
        assay(*run, status=int(entry["caught"]))


def test_a_fault_is_right_wherever_it_plays_no_part():
    run = ("run", "--backend", "fault:sub-single-rounding", "--suite", "smoke")
    _, report = report_of(*run, "--filter", "tfl.sub/[fi]32/*", "--gate", "invalid")
    assert report["summary"]["passed"] > 100


def test_a_case_that_expects_a_wrong_answer_is_not_scored():
    wrong = row_case(1) | {"expected": {"outputs": [{"type": "i32", "shape": [1], "values": [7]}]}}
    done = assay("score", "--vectors", write_lines("wrong.jsonl", [wrong]), status=2)
    assert "the stored answer of row/1 is wrong" in done.stderr


def test_a_score_of_nothing_and_an_unknown_fault_are_refused():
    assert "no case" in assay("score", "--filter", "nothing", status=2).stderr
    done = assay("run", "--backend", "fault:sub-single-roundng", status=2)
    assert 'did you mean "sub-single-rounding"' in done.stderr

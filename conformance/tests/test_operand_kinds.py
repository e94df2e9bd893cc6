"""Variadic inputs, truths, int4 weights and state: cases, faults, shrinking and `explain`."""

import json
import re
from pathlib import Path

import pytest
from harness import assay, read_lines, report_of, write_lines

RULES_ON_FLOATS = {"U8", "U10"}
RULES_ON_I16 = {"U11"}
LAYERS = ["conv_2d", "depthwise_conv_2d", "fully_connected"]


def cases_of(op, *selection):
    assay("gen", "--op", f"tfl.{op}", *selection, "--out", "out")
    return read_lines(f"out/tfl.{op}.jsonl")


def diagnosed(fault, *selection):
    """What `run` prints for a wrong kernel, its smallest case, and what `explain` says of that."""
    op = "tfl." + fault.split(".")[0]
    printed, _ = report_of("run", "--backend", f"fault:{fault}", "--op", op, *selection, status=1)
    smallest = min(Path("report/smallest").glob("*.jsonl"))
    return printed, read_lines(smallest)[0], assay("explain", smallest).stdout


def shapes_of(case):
    return [x["shape"] for x in case["inputs"]]


@pytest.mark.parametrize("op", ["concatenation", "logical_and", "fully_connected"])
def test_every_fault_is_caught(op):
    assay("score", "--op", f"tfl.{op}", "--at-least", 100)


@pytest.mark.parametrize("op", LAYERS)
def test_each_fault_of_packing_is_caught_by_the_family_for_it(op):
    scores = assay("score", "--filter", f"tfl.{op}/i8xi4/packing/*", "--json").stdout.splitlines()
    own = [x for x in map(json.loads, scores) if re.search("nibble|on-bytes|packed", x["fault"])]
    assert [x["caught"] for x in own] == [True] * 7


@pytest.mark.parametrize(
    ("op", "kind"), [("concatenation", "i8"), ("logical_and", "i1"), ("conv_2d", "i8xi4")]
)
def test_each_rule_has_a_case(op, kind):
    cases = cases_of(op, "--type", kind, "--filter", "*/bad-*", "--filter", "*/undefined/*")
    broken = set(re.findall(rf"tfl\.{op}\.([CU]\d+):", json.dumps(cases)))
    page = (Path(__file__).parents[2] / f"docs/ops/tfl.{op}.md").read_text()
    rules = set(re.findall(r"^\| `?(?:tfl\.\w+\.)?([CU]\d+)`? \|", page, re.MULTILINE))
    assert broken == rules - (RULES_ON_FLOATS | RULES_ON_I16 if op == "conv_2d" else set())


def test_a_rule_about_one_type_has_its_case_under_that_type():
    cases = cases_of("logistic", "--filter", "*/undefined/*")
    assert [x["id"].split("/")[1] for x in cases] == [x["inputs"][0]["type"] for x in cases]
    assert cases[-1]["id"] == "tfl.logistic/i16/undefined/0"


def test_joined_tensors_come_in_every_count_and_on_every_axis_and_share_no_value():
    cases = cases_of("concatenation", "--filter", "*/i8/axes/*", "--filter", "*/i8/many-inputs/*")
    assert {len(x["inputs"]) for x in cases} >= {1, 2, 3, 10, 11, 257}
    axes = {(len(shapes_of(x)[0]), x["attrs"]["axis"] % len(shapes_of(x)[0])) for x in cases}
    assert axes == {(rank, axis) for rank in range(1, 7) for axis in range(rank)}
    for case in cases:
        values = [value for x in case["inputs"] for value in x["values"]][:200]
        assert len(set(values)) == len(values)


def test_a_wrong_axis_shrinks_to_two_columns():
    printed, smallest, explained = diagnosed("concatenation.first-axis", "--type", "i8")
    assert "fault concatenation.first-axis (" in printed
    assert "only when the inputs alternate in the result" in printed
    assert shapes_of(smallest) == [[2, 1], [2, 1]]
    assert re.search(r"\n  x0 +i8\[2, 1\]\n  x1 +i8\[2, 1\]\n", explained)
    assert "reading x1[0, 0]" in explained


@pytest.mark.parametrize(("fault", "count"), [("two-inputs", 3), ("ten-inputs", 11)])
def test_shrinking_drops_the_tensors_that_a_failure_does_not_need(fault, count):
    printed, smallest, explained = diagnosed(
        f"concatenation.{fault}", "--filter", "*/i8/many-inputs/1[67]"
    )
    assert shapes_of(smallest) == [[1]] * count
    assert f"\n  x{count - 1} " in explained
    assert ("and 7 more\n" in printed) == (count == 11)


def test_shrinking_merges_tensors_whose_number_plays_no_part():
    _, smallest, _ = diagnosed("concatenation.short-index", "--filter", "*/i8/many-inputs/9")
    assert shapes_of(smallest) == [[257]]


def test_an_or_in_place_of_an_and_shrinks_to_one_pair():
    printed, smallest, explained = diagnosed("logical_and.y-or", "--filter", "*/broadcast-rows/*")
    assert re.search(r"FAIL tfl.logical_and i1: .*, wrong values\n", printed)
    assert "fault logical_and.y-or (" in printed
    assert sorted(x["values"] for x in smallest["inputs"]) == [[0], [1]]
    assert re.search(r"y +1, not 0 +<- first difference", explained)


@pytest.mark.parametrize(
    ("fault", "weights", "trait"),
    [
        ("fully_connected.rows-on-bytes", [2, 1], "input_channels%2!=0, output_channels>=2"),
        ("conv_2d.unsigned-nibbles", [1, 1, 1, 1], ""),
        ("depthwise_conv_2d.swapped-nibbles", [1, 1, 1, 1], ""),
    ],
)
def test_a_fault_of_packing_shrinks_to_a_layer_that_is_still_int4(fault, weights, trait):
    printed, smallest, explained = diagnosed(fault, "--type", "i8xi4")
    assert f"FAIL tfl.{fault.split('.')[0]} i8xi4: " in printed
    assert f"fault {fault} (" in printed
    assert trait in printed
    assert (smallest["inputs"][1]["type"], shapes_of(smallest)[1]) == ("i4", weights)
    assert f"Against fault {fault}" in explained
    assert "<- first difference" in explained


def test_an_opt_in_type_is_counted_required_and_excused_apart_from_i8():
    run = ("run", "--backend", "fault:fully_connected.lost-nibble", "--filter", "*/ranks/*")
    assay(*run, "--type", "i8")
    assay(*run, "--type", "I8xI4", status=1)
    assert "i8xi4" in assay(*run, "--type", "i8x4", status=2).stderr
    report_of(*run, "--no-shrink", status=1)
    required = {x["type"]: x for x in read_lines("report/require.jsonl")}
    assert list(required) == ["f32", "i16", "i16-b32", "i16xi4", "i8", "i8xi4", "ui8"]
    assay(*run, "--known", "report/known.jsonl", "--require", "report/require.jsonl")
    wanted = write_lines("r.jsonl", [required["i8xi4"]])
    assert "i8xi4" in assay(*run, "--type", "i8", "--require", wanted, status=1).stdout


def test_a_wrong_state_is_shrunk_and_shown_as_a_state():
    printed, smallest, explained = diagnosed("svdf.input-zero-point-zero", "--filter", "*/random/*")
    assert "fault svdf.input-zero-point-zero (" in printed
    assert smallest["failed_output"] == 1
    assert smallest["inputs"][4]["shape"] == [1, 1]
    assert re.search(r"\n  state +i16.* a state: output 1 replaces it\n", explained)
    assert "Element 0 of output 1, the new state, at [0, 0]" in explained


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("concatenation.empty-input", "only with an empty input"),
        ("logical_and.y-equality", "smallest: a = 0, b = 0"),
        ("fully_connected.symmetric-nibbles", "only with an int4 weight of -8"),
        ("svdf.input-zero-point-zero", "fault svdf.input-zero-point-zero ("),
    ],
)
def test_a_campaign_finds_a_fault_of_each_kind(fault, words):
    op = "tfl." + fault.split(".")[0]
    fuzz = ("fuzz", "--backend", f"fault:{fault}", "--op", op, "--seed", 1, "--cases", 500)
    assert words in assay(*fuzz, status=1).stdout

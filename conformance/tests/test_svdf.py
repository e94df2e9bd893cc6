"""SVDF's two stages: their arithmetic, their steps in `explain`, and their faults."""

import copy
import json
import re
from pathlib import Path

import pytest
from harness import assay, read_lines, write_lines


def tensor(kind, shape, values, **rest):
    return {"type": kind, "shape": shape, "scale": 1, "values": values, **rest}


# The example on the op's page.
EXAMPLE = {
    "id": "example",
    "op": "tfl.svdf",
    "inputs": [
        tensor("i8", [1, 2], [1, 2]),
        tensor("i8", [1, 2], [3, 4], constant=True),
        tensor("i16", [1, 3], [1, 2, 3], constant=True),
        tensor("i32", [1], [10], constant=True),
        tensor("i16", [1, 3], [5, 6, 7]),
    ],
    "outputs": [{"type": "i8", "scale": 1}],
}


def outputs_of(case, *arguments):
    answer = json.loads(assay("eval", "-", *arguments, stdin=json.dumps(case)).stdout)
    return [output["values"] for output in answer["expected"]["outputs"]]


def test_y_is_made_from_the_state_after_the_step():
    assert outputs_of(EXAMPLE) == [[63], [6, 7, 11]]


def test_a_profile_reaches_y_through_the_state():
    case = copy.deepcopy(EXAMPLE)
    # The feature is 1/4, which becomes 1 only if it is rounded twice. y's ratio is exact.
    case["inputs"][0] = tensor("i8", [1, 2], [-1, 1], scale=0.25)
    assert outputs_of(case) == [[33], [6, 7, 1]]
    assert outputs_of(case, "--profile", "single-rounding") == [[30], [6, 7, 0]]


def steps_of(*arguments):
    printed = assay("explain", write_lines("case.jsonl", [EXAMPLE]), *arguments).stdout
    return printed[printed.index("\nElement ") :]


def test_explain_shows_the_steps_of_each_stage():
    assert re.search(r"term 3 +33 +new_state\[0, 2\] = 11, weights_time\[0, 2\] = 3", steps_of())
    assert re.search(r"\n +dot +11 ", steps_of("--output", 1, "--element", 2))
    moved = steps_of("--output", 1, "--element", 0)
    assert re.search(r"\n +state +6 +state\[0, 1\]", moved)
    assert "dot" not in moved


def test_a_mutant_of_the_state_reaches_y():
    wrong = steps_of("--against", "svdf.input-shift-zero")
    assert re.search(r"this element +48, not 63", wrong)


@pytest.mark.parametrize(
    ("fault", "elements"),
    [("state-not-written", 1), ("state-not-shifted", 2), ("shifted-the-wrong-way", 2)],
)
def test_a_wrong_state_is_named_and_shrunk(fault, elements):
    chosen = ["--op", "tfl.svdf", "--filter", "*/random/*", "--report", "report"]
    printed = assay("run", "--backend", f"fault:svdf.{fault}", *chosen, status=1).stdout
    assert f"fault svdf.{fault} (" in printed
    smallest = [
        json.loads(path.read_text().splitlines()[0]) for path in Path("report").glob("*/*.jsonl")
    ]
    assert min(len(case["inputs"][4]["values"]) for case in smallest) == elements


@pytest.mark.parametrize("profile", ["f64-ratios", "f32-product"])
def test_the_ratios_family_tells_where_each_ratio_is_rounded(profile):
    assay("gen", "--op", "tfl.svdf", "--filter", "*/i8*/ratios/*", "--out", "golden")
    differing = set()
    for case in read_lines("golden/tfl.svdf.jsonl"):
        right = [output["values"] for output in case["expected"]["outputs"]]
        other = outputs_of(case, "--profile", profile)
        if other != right:
            differing.add("only y" if other[1] == right[1] else "the state")
    assert differing == {"only y", "the state"}


def test_every_fault_is_caught():
    assay("score", "--op", "tfl.svdf", "--at-least", 100)

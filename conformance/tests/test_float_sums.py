"""The derived intervals admit every order of a sum, and no wrong kernel."""

import json

import pytest
from harness import PYTHON, ROOT, assay, report_of, write_lines

pytestmark = pytest.mark.usefixtures("kit_on_the_path")


def run(way, op, status):
    backend = f"exec:'{PYTHON}' '{ROOT}/conformance/tests/backends/float_layers.py' {way}"
    selection = ("--op", op, "--type", "f32", "--suite", "smoke", "--no-shrink")
    return report_of("run", "--backend", backend, *selection, status=status)


@pytest.mark.parametrize("op", ["tfl.fully_connected", "tfl.softmax"])
@pytest.mark.parametrize("way", ["pairwise", "backwards", "in-f64"])
def test_a_sum_passes_in_any_order(way, op):
    printed, report = run(way, op, status=0)
    assert 0 < report["summary"]["bounded"] <= report["summary"]["lanes"]
    assert "bounded)" in printed
    assert "all exact" not in printed


@pytest.mark.parametrize(
    ("way", "op"),
    [
        *((way, "tfl.fully_connected") for way in ["in-f16", "in-bf16", "dropped-term", "no-bias"]),
        *((way, "tfl.softmax") for way in ["in-f16", "in-bf16", "coarse-exp"]),
    ],
)
def test_a_wrong_sum_fails(way, op):
    _, report = run(way, op, status=1)
    assert {group["kind"] for group in report["groups"]} == {"mismatch"}


def dot(x, w):
    inputs = [{"type": "f32", "shape": [1, len(x)], "values": one} for one in (x, w)]
    case = {"id": "dot", "op": "tfl.fully_connected", "inputs": inputs}
    return json.loads(assay("eval", "-", stdin=json.dumps(case)).stdout)


def test_a_sum_that_is_exact_in_any_order_has_one_value():
    assert dot([1, 2.5, -3], [4, 2, 0.5])["expected"]["outputs"][0]["bits"] == ["0x40f00000"]


def test_an_interval_is_stored_and_ends_where_it_says():
    case = dot([0.1, 0.2, 0.3], [0.7, 0.8, 0.9])
    (interval,) = case["expected"]["outputs"][0]["bits"]
    low, high = int(interval["low"], 16), int(interval["high"], 16)
    assert low < int(interval["value"], 16) < high < low + 16
    for bits, status in [(low - 1, 1), (low, 0), (high, 0), (high + 1, 1)]:
        y = {"type": "f32", "shape": [1, 1], "bits": [hex(bits)]}
        results = write_lines("results.jsonl", [{"id": "dot", "outputs": [y]}])
        cases = write_lines("cases.jsonl", [case])
        assay("check", "--vectors", cases, "--results", results, status=status)

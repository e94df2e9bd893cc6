"""Each profile is named when a kernel follows it, and passes what it computes."""

import json
import re

import pytest
from harness import assay, built_backend, read_lines, report_of, write_lines

SUB = ("--suite", "smoke", "--op", "tfl.sub")
RUNTIMES = ("tflm", "tflm-single-rounding", "xnnpack")


def test_a_nan_that_the_optimized_dequantize_computes_is_any_nan():
    x = {"type": "i8", "shape": [8], "scale": 3e38, "zero_point": 100, "values": [100] * 8}
    case = json.dumps({"op": "tfl.dequantize", "inputs": [x]})
    printed = assay("eval", "-", "--profile", "litert-optimized", stdin=case).stdout
    assert json.loads(printed)["expected"]["outputs"][0]["bits"] == ["nan"] * 8


@pytest.mark.parametrize(
    ("profile", "bound"), [("tflite", 53), ("xnnpack", 53), ("xnnpack+float-rescale", 52)]
)
def test_float_rescale_rounds_a_pools_bound_where_the_delegate_would_not_run(profile, bound):
    x = {"type": "i8", "shape": [1] * 4, "scale": 1 / 67.5, "zero_point": -15, "values": [127]}
    attrs = {
        "padding": "SAME",
        "filter_h": 1,
        "filter_w": 2,
        "stride_h": 2,
        "activation": "RELU_N1_TO_1",
    }
    case = json.dumps({"op": "tfl.max_pool_2d", "attrs": attrs, "inputs": [x]})
    printed = assay("eval", "-", "--profile", profile, stdin=case).stdout
    assert json.loads(printed)["expected"]["outputs"][0]["values"] == [bound]


def test_the_list_has_a_sentence_for_each():
    listing = dict(line.split(maxsplit=1) for line in assay("list", "profiles").stdout.splitlines())
    assert {"tflite", *RUNTIMES} <= set(listing)
    assert len(set(listing.values())) == len(listing)


@pytest.mark.parametrize("profile", [*RUNTIMES, "single-rounding"])
def test_results_under_a_profile_fail_and_are_named_until_it_is_chosen(profile):
    selection = ("--filter", "tfl.sub/i8/*ties/*", "--filter", "tfl.sub/i8/ratio-precision/*")
    assay("gen", "--out", "golden", *selection)
    assay("gen", "--out", "theirs", *selection, "--profile", profile)
    answers = [
        {"id": case["id"], **case["expected"]} for case in read_lines("theirs/tfl.sub.jsonl")
    ]
    check = ("check", "--results", write_lines("results.jsonl", answers), "--vectors")
    assay(*check, "theirs")
    _, report = report_of(*check, "golden", status=1)
    (group,) = report["groups"]
    assert profile in [match.split()[1] for match in group["matches"]]


def test_a_bare_kernel_is_fed_the_multipliers_of_the_profile():
    run = ("run", "--backend", built_backend("miscomputing", "single-rounding"))
    i8 = ("--filter", "tfl.sub/i8/*", "--no-shrink")
    for profile in ("single-rounding", "tflm-single-rounding"):
        assay(*run, *i8, "--profile", profile)
    assay(*run, *i8, "--profile", "tflm", status=1)


def quantized(values, scale, kind="i8"):
    return {"type": kind, "shape": [len(values)], "scale": scale, "values": values}


def sub(a, b, scale, **attrs):
    output = {"type": a["type"], "scale": scale}
    return json.dumps({"op": "tfl.sub", "attrs": attrs, "inputs": [a, b], "outputs": [output]})


@pytest.mark.parametrize(
    ("case", "values"),
    [
        (sub(quantized([0], 1), quantized([1], 1), 2), (-1, -1, 0, 0)),
        (sub(quantized([100], 1), quantized([0], 1), 2, activation="RELU_N1_TO_1"), (1, 1, 1, 0)),
        (sub(quantized([1], 0.2), quantized([1], 0.3), 0.2), (-1, 0, -1, 0)),
        (sub(quantized([5], 1, "i16"), quantized([1], 0.5, "i16"), 1), (4, 5, 5, 4)),
    ],
)
def test_explain_sets_them_side_by_side(case, values):
    table = assay("explain", "-", stdin=case).stdout.partition("each runtime's profile\n")[2]
    shown = dict(re.findall(r"^  (\S+) +(-?\d+)", table, re.MULTILINE))
    assert tuple(int(shown[name]) for name in ("tflite", *RUNTIMES)) == values
    assert "first differs at" in table


@pytest.mark.parametrize(("activation", "value"), [("NONE", 0), ("TANH", -1)])
def test_the_delegate_leaves_an_activation_that_it_lacks_to_the_kernels(activation, value):
    case = sub(quantized([0], 1), quantized([1], 1), 2, activation=activation)
    golden = json.loads(assay("eval", "-", "--profile", "xnnpack", stdin=case).stdout)
    assert golden["expected"]["outputs"][0]["values"] == [value]


def test_a_slip_in_a_profile_is_named():
    done = assay("eval", "-", "--profile", "tflm+single-roundng", status=2)
    assert 'did you mean "single-rounding"' in done.stderr

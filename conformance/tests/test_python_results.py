"""Results and cases as Python's json.dumps writes them, with NaN and the infinities."""

import json
from math import inf, nan
from pathlib import Path

import pytest
from harness import assay, write_lines


def floats(*values, kind="f32"):
    return {"type": kind, "shape": [len(values)], "values": list(values)}


DIFFERENCE = {
    "id": 'NaN \\" Infinity',
    "op": "arith.subf",
    "inputs": [floats(inf, inf, -inf, nan, 2.0), floats(inf, 1.0, 1.0, 1.0, 0.5)],
}


def check(case, output, status):
    results = write_lines("results.jsonl", [{"id": case["id"], "outputs": [output]}])
    return assay(
        "check",
        "--results",
        results,
        "--vectors",
        write_lines("cases.jsonl", [case]),
        status=status,
    )


def test_a_right_result_passes():
    check(DIFFERENCE, floats(nan, inf, -inf, nan, 1.5), status=0)


@pytest.mark.parametrize(("position", "value"), [(0, inf), (1, -inf), (2, inf), (2, nan), (4, nan)])
def test_each_word_is_told_from_the_others(position, value):
    output = floats(nan, inf, -inf, nan, 1.5)
    output["values"][position] = value
    check(DIFFERENCE, output, status=1)


def test_an_expected_nan_is_any_nan():
    case = DIFFERENCE | {"expected": {"outputs": [floats(nan, inf, -inf, nan, 1.5)]}}
    bits = ["0xffc00001", "0x7f800000", "0xff800000", "0x7fc00002", "0x3fc00000"]
    check(case, {"type": "f32", "shape": [5], "bits": bits}, status=0)


def test_a_scale_of_nan_reaches_the_rules_of_the_op():
    x = {"type": "i8", "shape": [1], "scale": nan, "values": [0]}
    case = {"id": "c", "op": "tfl.dequantize", "inputs": [x]}
    quoted = case | {"inputs": [x | {"scale": "nan"}]}
    bare, in_quotes = (assay("eval", "-", stdin=json.dumps(one)).stdout for one in (case, quoted))
    assert bare == in_quotes


def test_a_nan_that_must_keep_its_bits_asks_for_them():
    x = {"type": "f32", "shape": [2], "bits": ["0x3f800000", "0xffc00123"]}
    attrs = {"begin": [0], "end": [2], "strides": [1]}
    case = {"id": "copy", "op": "tfl.strided_slice", "attrs": attrs, "inputs": [x]}
    message = check(case, floats(1.0, nan), status=2).stderr
    assert "results.jsonl:1: element 1 must be" in message
    assert 'Give "bits"' in message
    check(case, x, status=0)
    check(case, floats(nan, 1.0), status=1)


@pytest.mark.parametrize(
    ("kind", "value", "advice"),
    [
        *(
            ("f32", word, "write NaN, Infinity or -Infinity")
            for word in ("nan", "-nan", "inf", "-Inf", "-NaN", "1NaN", "Infinity0")
        ),
        ("f32", "null", 'write "nan", "inf" or "-inf"'),
        ("f32", "np.float32(1.0)", "json.dumps"),
        ("f32", "[1.0]", "one flat list"),
        ("f8E4M3FN", "-Infinity", "it has no infinity"),
        ("f4E2M1FN", "NaN", "it has no NaN"),
        ("i8", "NaN", "an integer from -128 to 127"),
    ],
)
def test_what_cannot_be_read_gets_advice(kind, value, advice):
    result = json.dumps({"id": DIFFERENCE["id"], "outputs": [floats("?", kind=kind)]})
    Path("results.jsonl").write_text("\n" + result.replace('"?"', value))
    cases = write_lines("cases.jsonl", [DIFFERENCE])
    message = assay("check", "--results", "results.jsonl", "--vectors", cases, status=2).stderr
    assert "results.jsonl:2: " in message
    assert advice in message

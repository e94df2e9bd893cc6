"""The int8 ops as a kernel's author meets them: a wrong kernel, its smallest case and its cause."""

import json
from pathlib import Path

import pytest
from harness import BUILD, ROOT, assay, read_lines, report_of, write_lines
from projects import succeed

RECORDED = ROOT / "vectors/recorded/int8-ops/open.jsonl"


def failure_of(fault, op):
    run = ("run", "--backend", f"fault:{fault}", "--op", op, "--suite", "smoke")
    _, report = report_of(*run, status=1)
    group = report["groups"][0]
    return group, read_lines(Path("report", group["smallest"]["file"]))[0]


@pytest.mark.parametrize(
    ("fault", "op", "named", "most_lanes"),
    [
        ("conv-single-rounding", "tfl.conv_2d", "single-rounding", 3),
        ("conv-f32-product", "tfl.conv_2d", "f32-product", 3),
        ("conv-zero-padding", "tfl.conv_2d", "conv-zero-padding", 5),
        ("depthwise-channel-modulo", "tfl.depthwise_conv_2d", "depthwise-channel-modulo", 14),
        ("fc-first-scale", "tfl.fully_connected", "fc-first-scale", 5),
        ("mul-shift-ties-up", "tfl.mul", "shift-ties-up", 2),
        ("average-real-ties", "tfl.average_pool_2d", "average-real-ties", 2),
        ("softmax-wraps", "tfl.softmax", "softmax-wraps", 1),
    ],
)
def test_a_wrong_kernel_is_named_and_its_case_is_small(fault, op, named, most_lanes):
    group, smallest = failure_of(fault, op)
    assert named in group["matches"][0].partition(" (")[0]
    assert sum(len(x["values"]) for x in smallest["inputs"] if x) <= most_lanes


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("const int32_t at", "const uint16_t at"),
        ("const int32_t tap", "const uint16_t tap"),
        ("shifts[c]", "shifts[(uint8_t)c]"),
        ("v * p->dilation_w", "v * (p->dilation_w & 3)"),
    ],
)
def test_a_narrow_index_in_the_starter_kernel_is_caught(right, wrong):
    source = (ROOT / "conformance/templates/derived/tfl.conv_2d.c").read_text()
    assert right in source
    main = "#include <assay/host.h>\nint main(void) { return assay_serve_stdio(&my_backend); }\n"
    Path("mine.c").write_text(source.replace(right, wrong) + main)
    succeed(
        "cc",
        "-O1",
        "mine.c",
        f"-I{ROOT}/conformance/kit/include",
        f"-L{BUILD}/lib",
        "-lassay_kit",
        "-o",
        "mine",
    )
    assay("run", "--backend", "exec:./mine", "--op", "tfl.conv_2d", "--fail-fast", status=1)


def test_every_op_has_ten_faults():
    faults = [
        json.loads(line) for line in assay("score", "--suite", "tiny", "--json").stdout.splitlines()
    ]
    for op in {case["op"] for case in read_lines(RECORDED)}:
        assert sum(fault["op"] == op for fault in faults) >= 10, op


def test_explain_prints_the_parameters_with_the_signs_of_the_manual():
    case = {
        "op": "tfl.conv_2d",
        "inputs": [
            {
                "type": "i8",
                "shape": [1, 1, 4, 1],
                "scale": 1,
                "zero_point": 5,
                "values": [6, 7, 8, 9],
            },
            {
                "type": "i8",
                "shape": [2, 1, 4, 1],
                "scale": [4, 0.125],
                "axis": 0,
                "values": [1] * 8,
            },
        ],
        "outputs": [{"type": "i8", "scale": 1, "zero_point": -7}],
    }
    explained = assay("explain", write_lines("c.jsonl", [case])).stdout
    rows = [line.split(None, 1) for line in explained.splitlines()]
    # The element's steps repeat the parameters of its own channel.
    shown = {row[0]: row[-1] for row in reversed(rows) if row}
    assert (shown["input_offset"], shown["output_offset"]) == ("-5", "-7")
    assert shown["shifts"] == "3, -2"
    assert shown["padding_w"] == "1"
    assert shown["expected"] == "17"


def test_a_convolution_that_would_take_minutes_is_refused():
    def ones(shape):
        return {"type": "i8", "shape": shape, "scale": 1, "values": [1] * (shape[1] * shape[2])}

    case = {
        "op": "tfl.conv_2d",
        "inputs": [ones([1, 300, 300, 1])] * 2,
        "outputs": [{"type": "i8", "scale": 1e6}],
    }
    assert "limit of 2^32 terms" in assay("eval", write_lines("c.jsonl", [case]), status=2).stderr

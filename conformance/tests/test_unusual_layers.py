"""Layers at the edges of the ops' rules, which a converter can write and a runtime can run."""

import json
import math
import struct
from pathlib import Path

import pytest
from harness import BUILD, ROOT, assay, report_of, write_lines
from model_files import FULLY_CONNECTED, I32, Model, scalar
from projects import starter_source, succeed

AVERAGE_POOL_2D = 1
RELEASED = ROOT / "conformance/tests/stored/rules-1/vectors.jsonl"


def i8(shape, values, scale=1, zero_point=0, **more):
    return {
        "type": "i8",
        "shape": shape,
        "scale": scale,
        "zero_point": zero_point,
        "values": values,
    } | more


def plain(kind, shape, values):
    return {"type": kind, "shape": shape, "values": values}


def case(op, inputs, scale=None, zero_point=0, *, axis=None, **attrs):
    output = {"type": "i8", "scale": scale, "zero_point": zero_point}
    outputs = {"outputs": [output | ({} if axis is None else {"axis": axis})]} if scale else {}
    return {"id": op, "op": f"tfl.{op}", "attrs": attrs, "inputs": inputs} | outputs


def dense(x=(3, 5), bias=(0, 0), scale=1, sw=1, **weights):
    w = i8([2, 2], [1, 2, 3, 4], sw, constant=True) | weights
    return case("fully_connected", [i8([len(x)], x), w, plain("i32", [2], bias)], scale)


def depthwise(zero_point=0, **attrs):
    w = i8([1, 1, 1, 2], [2, 3], zero_point=zero_point, constant=True)
    return case(
        "depthwise_conv_2d", [i8([1, 1, 1, 1], [5]), w, plain("i32", [2], [0, 0])], 1, **attrs
    )


def pool(scale, zero_point=0, **attrs):
    return case("max_pool_2d", [i8([1, 1, 1, 2], [-50, 100], 0.1)], scale, zero_point, **attrs)


def extraction(kind, position):
    inputs = [plain("f32", [4], [1, 2, 3, 4]), plain(kind, [], [position])]
    return {"id": f"{kind}/{position}", "op": "vector.extractelement", "inputs": inputs}


def evaluated(*cases):
    printed = assay("eval", write_lines("cases.jsonl", cases)).stdout
    return [json.loads(line) for line in printed.splitlines()]


AXIS = {"scale": [1, 2], "zero_point": [0, 1], "axis": 1}
LONG = 40000
# Where no runtime overflows, each value was measured on LiteRT.
LAYERS = {
    "flat row": (case("softmax", [i8([600], [10] * 600, 1 / 32)]), "core", [-128] * 600),
    "wrapping row": (case("softmax", [i8([8193], [0] * 8193)]), "core", [-128] * 8193),
    "dead logits": (case("softmax", [i8([3], [100, 0, -100], 7.8e-9)]), "disputed", [-43] * 3),
    "weight zero point": (dense(zero_point=1), "extended", [5, 21]),
    "zero point of each channel": (
        dense(sw=[1, 1], zero_point=[1, 1], axis=0),
        "extended",
        [13, 29],
    ),
    "partial row": (dense(x=(3, 5, 7)), "extended", [13, 29]),
    "depthwise zero point": (depthwise(1, depth_multiplier=2), "extended", [10, 15]),
    "depth multiplier of 0": (depthwise(depth_multiplier=0), "extended", [10, 15]),
    "nearly equal scales": (pool(0.1000005), "core", [-50, 100]),
    "other scale": (pool(0.2, activation="RELU6"), "extended", [0, 30]),
    "other zero point": (pool(0.1, 5, activation="RELU"), "extended", [5, 100]),
    "long pool": (
        case(
            "average_pool_2d",
            [i8([1, 1, LONG, 1], [0, 8] * (LONG // 2))],
            padding="VALID",
            filter_w=LONG,
        ),
        "extended",
        [4],
    ),
    "great bias": (dense(bias=(2**31 - 2, -(2**31)), scale=2**25), "disputed", [64, -64]),
    "dead output": (dense(x=(2, -1), scale=1e-12), "disputed", [0, 127]),
    "dead product": (case("mul", [i8([3], [99, 0, -99])] * 2, 2**-20), "disputed", [127, 0, 127]),
    "dead difference": (
        case("sub", [i8([2], [9, 9]), i8([2], [9, 10])], 7.8e-9),
        "disputed",
        [0, -128],
    ),
    "far floats": (
        case("quantize", [plain("f32", [3], [1e20, -math.inf, 3])], 1, -5),
        "disputed",
        [127, -128, -2],
    ),
    "quantize by axis": (
        case("quantize", [plain("f32", [2, 2], [4, 4, 6, 6])], [1, 2], [0, 1], axis=1),
        "extended",
        [4, 3, 6, 4],
    ),
    "dequantize by axis": (
        case("dequantize", [i8([2, 2], [4, 4, 6, 6]) | AXIS]),
        "extended",
        [4, 6, 6, 10],
    ),
}


@pytest.mark.parametrize("name", LAYERS)
def test_the_layer_has_its_answer(name):
    layer, level, values = LAYERS[name]
    (golden,) = evaluated(layer)
    (y,) = golden["expected"]["outputs"]
    floats = [struct.unpack(">f", bytes.fromhex(bits[2:]))[0] for bits in y.get("bits", [])]
    assert (golden["level"], y.get("values", floats)) == (level, values)


@pytest.mark.parametrize("backend", ["simd", "eigen"])
def test_our_backends_give_every_answer(backend):
    cases = write_lines("c.jsonl", [layer | {"id": name} for name, (layer, _, _) in LAYERS.items()])
    _, report = report_of("run", "--backend", backend, "--vectors", cases, "--gate", "disputed")
    assert report["summary"]["unsupported"] == 0


@pytest.mark.parametrize(
    ("backend", "status"), [("litert:optimized", 0), ("litert:reference", 1), ("tflm", 1)]
)
def test_the_abort_on_a_flat_row_is_a_finding(backend, status):
    cases = write_lines("c.jsonl", [LAYERS["flat row"][0]])
    printed = assay("run", "--backend", backend, "--vectors", cases, status=status).stdout
    assert ("pattern long-sum" in printed) == bool(status)


def test_an_empty_result_is_disputed_whatever_else_holds():
    deep = plain("f32", [1] * 7 + [0], [])
    cases = [
        case("max_pool_2d", [i8([0, 1, 1, 1], [])], activation="TANH"),
        case("softmax", [i8([1] * 7 + [0], [])]),
        case("sub", [deep, deep], activation="TANH"),
        case(
            "strided_slice", [plain("i32", [2, 2], [1, 2, 3, 4])], begin=[1], end=[1], strides=[1]
        ),
        case("reshape", [i8([0, 6], [])], new_shape=[0, -1]),
        {"op": "arith.subf", "attrs": {"rounding": "upward"}, "inputs": [deep, deep]},
    ]
    goldens = evaluated(*cases)
    assert [golden["level"] for golden in goldens] == ["disputed"] * len(cases)
    assert goldens[4]["expected"]["outputs"][0]["shape"] == [0, 6]


@pytest.mark.parametrize(("zero_point", "level"), [(127, "core"), (128, "extended")])
def test_a_runtime_may_decline_to_move_a_tensor_with_a_foreign_zero_point(zero_point, level):
    x = i8([2], [1, 2]) | {"zero_point": zero_point}
    cases = [
        case("reshape", [x], new_shape=[1, 2]),
        case("concatenation", [x, x]),
        case("strided_slice", [x], begin=[0], end=[1], strides=[1]),
    ]
    assert [golden["level"] for golden in evaluated(*cases)] == [level] * len(cases)


def test_only_minus_one_is_poison():
    cases = [extraction("index", -1), extraction("index", 4), extraction("i8", -1)]
    assert ["unspecified" in one["expected"] for one in evaluated(*cases)] == [False, True, True]
    run = ("run", "--backend", "fault:extract-rejects-out-of-range", "--vectors")
    assay(*run, write_lines("open.jsonl", [*cases[1:], extraction("index", 3)]))
    assay(*run, write_lines("poison.jsonl", cases[:1]), status=1)


@pytest.mark.parametrize("backend", ["simd", "tflm", "mcu:cortex-m55"])
def test_every_layer_of_a_model_is_tested(backend):
    m = Model()
    window = {n: scalar("i", 2) for n in range(1, 5)}
    x = m.layer(
        AVERAGE_POOL_2D,
        [m.input([1, 2, 2, 4], [0.1])],
        m.tensor([1, 1, 1, 4], [0.1000005]),
        5,
        window,
    )
    w = m.tensor([2, 4], [0.01], 7, data=range(8))
    m.layer(
        FULLY_CONNECTED,
        [x, w, m.tensor([2], [0.001], kind=I32, data=[5, 6])],
        m.tensor([1, 2], [0.02]),
        8,
        {},
    )
    _, report = report_of("run", "--backend", backend, "--model", m.write())
    assert [layer["outcome"] for layer in report["layers"]] == ["passed"] * 2


def starter(op, *changes):
    source = starter_source(op)
    for right, wrong in changes:
        assert right in source
        source = source.replace(right, wrong)
    main = "#include <assay/host.h>\nint main(void) { return assay_serve_stdio(&my_backend); }\n"
    Path("mine.c").write_text(source + main)
    kit = (f"-I{ROOT}/conformance/kit/include", f"-L{BUILD}/lib", "-lassay_kit")
    succeed("cc", "-O1", "-fwrapv", "mine.c", *kit, "-o", "mine")
    return ("run", "--backend", "exec:./mine", "--no-shrink")


@pytest.mark.parametrize(
    ("op", "family", "right", "wrong"),
    [
        ("tfl.softmax", "long-sums", "bits + 3)", "(bits + 3) % 32 + (bits == 29))"),
        ("tfl.fully_connected", "weight-zero-points", " + p->filter_offset", ""),
        ("tfl.conv_2d", "wide-windows", "* p->dilation_w", "* (int16_t)p->dilation_w"),
        ("tfl.average_pool_2d", "wide-windows", "p->stride_w", "(int16_t)p->stride_w"),
    ],
)
def test_a_starter_passes_and_a_narrower_kernel_fails(op, family, right, wrong):
    selection = ("--filter", f"{op}/i8/{family}/*")
    assert report_of(*starter(op), *selection)[1]["summary"]["unsupported"] == 0
    assay(*starter(op, (right, wrong)), *selection, status=1)


def test_a_bare_kernel_gets_a_weight_zero_point_only_if_it_asks():
    changes = [(" + p->filter_offset", ""), ('"weight_zero_point<=1"', "NULL")]
    selection = ("--filter", "tfl.fully_connected/i8/weight-zero-points/*")
    printed, report = report_of(*starter("tfl.fully_connected", *changes), *selection)
    assert (report["summary"]["passed"], report["summary"]["unsupported"]) == (6, 30)
    assert "only with the limit weight_zero_point<=1" in printed
    export = ("gen", "--format", "c", "--out", "out", *selection)
    assert " of 6 cases" in assay(*export).stdout
    assert " of 35 cases" in assay(*export, "--limits", "weight_zero_point<=1").stdout


def test_what_was_stored_under_a_lifted_rule_gets_todays_answer():
    printed = assay("run", "--backend", "simd", "--vectors", RELEASED, "--gate", "invalid").stdout
    assert "PASS: 7 cases" in printed
    assert "disputed: 5 of 5 cases as expected" in printed
    assert "unspecified: 1 case not run" in printed


@pytest.mark.parametrize("rule", ["C3", "C40"])
def test_a_stored_rejection_under_any_other_rule_is_still_disputed(rule):
    (stored,) = (line for line in RELEASED.read_text().splitlines() if "softmax.C4" in line)
    changed = stored.replace("softmax.C4", f"softmax.{rule}")
    assay("run", "--backend", "simd", "--vectors", "-", stdin=changed, status=2)


def test_a_requirement_outlives_the_change_of_a_level():
    required = ("--require", RELEASED.with_name("require.jsonl"))
    _, report = report_of("run", "--backend", "simd", "--jobs", 2, *required, status=1)
    other_families_since_version_2 = {"tfl.sub", "tfl.quantize"}
    unmet = {one["op"] for one in report["unmet"]} - other_families_since_version_2
    # Its positions out of range are no longer run.
    assert unmet == {"vector.extractelement"}

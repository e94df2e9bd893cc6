"""The family that is named for a mistake catches it."""

import pytest
from harness import assay, built_backend, report_of

TIE_FAMILIES = {"a": "input", "b": "input", "y": "output"}
WRONG_RULES = {"product": ["away", "zero", "even", "down"], "shift": ["up", "zero", "even", "down"]}
TIE_SLIPS = [
    (f"{operand}-{step}-{rule}", f"tfl.sub/i8/{side}-{step}-ties")
    for operand, side in TIE_FAMILIES.items()
    for step, rules in WRONG_RULES.items()
    for rule in rules
]
OTHER_SLIPS = [
    ("single-rounding", "tfl.sub/i8/output-shift-ties"),
    ("short-multipliers", "tfl.sub/i8/input-multiplier"),
    ("short-multipliers", "tfl.sub/i8/output-multiplier"),
    ("symmetric-clamp", "tfl.sub/i8/saturation"),
    ("narrow-intermediate", "tfl.sub/i8/saturation"),
    ("one-pair", "tfl.sub/i8/all-pairs"),
    ("infinity-kept", "tfl.sub/f32/overflow"),
    ("tail-flushes", "tfl.sub/f32/subnormals"),
    ("nan-clamped", "tfl.sub/f32/special-pairs"),
    ("zero-sign-lost", "tfl.sub/f32/special-pairs"),
    ("reversed-mask-bits", "tfl.strided_slice/i8/masks"),
    ("short-indices", "tfl.strided_slice/i8/clamping"),
    ("wrapped-twice", "tfl.strided_slice/i8/clamping"),
    ("short-offsets", "tfl.strided_slice/i8/large"),
    ("quieted-nan", "tfl.strided_slice/f32/special-values"),
]


def test_without_a_slip_the_kernels_pass():
    _, report = report_of("run", "--backend", built_backend("miscomputing"), "--gate", "disputed")
    assert report["summary"]["passed"] > 20000


@pytest.mark.parametrize(("slip", "family"), TIE_SLIPS + OTHER_SLIPS)
def test_slip_is_caught(slip, family):
    backend = built_backend("miscomputing", slip)
    run = ("run", "--backend", backend, "--filter", f"{family}/*", "--no-shrink")
    _, report = report_of(*run, status=1)
    assert report["failures"][0]["kind"] in ("mismatch", "memory")


def test_a_disputed_case_gates_only_on_request():
    run = (
        "run",
        "--backend",
        built_backend("miscomputing", "masked-shrink"),
        "--op",
        "tfl.strided_slice",
    )
    text, report = report_of(*run)
    assert report["apart"]["disputed"]["failed"] > 0
    assert "disputed: " in text
    assert "--gate disputed" in assay(*run, "--gate", "disputed", status=1).stdout


def test_many_failures_with_one_cause_read_as_one_whatever_the_jobs():
    run = (
        "run",
        "--backend",
        built_backend("miscomputing", "y-shift-up"),
        "--filter",
        "*/i8/*-ties/*",
        "--filter",
        "*/i8/tie-*",
    )
    text, report = report_of(*run, status=1)
    assert report["summary"]["failed"] == len(report["failures"]) > 100
    assert text.count("FAIL tfl.sub i8") == 1
    assert "always off by 1\n  smallest: a = 0 (scale 1), b = 1 (scale 1), output scale 2\n" in text
    _, parallel = report_of(*run, "--jobs", 3, status=1)
    assert {**parallel, "seconds": 0} == {**report, "seconds": 0}

"""Our own backends pass all that there is."""

import re
from pathlib import Path

import pytest
from harness import ROOT, assay, report_of

EVERYTHING = ("--gate", "disputed,invalid")
OPS = (ROOT / "reference/ops/manifest.txt").read_text().split()
FOR_KERNELS = {op.replace("/", ".") for op in OPS if not op.startswith(("affine/", "mlir/"))}
WITH_FURTHER_TYPES = (
    "add mul conv_2d depthwise_conv_2d fully_connected average_pool_2d max_pool_2d softmax "
    "quantize dequantize elu hard_swish leaky_relu logistic mean tanh"
)
BEYOND_SIMD = {
    "arith.subf: outside the limit rounding=0",
    "arith.subf: type not declared",
    *(f"tfl.{op}: type not declared" for op in WITH_FURTHER_TYPES.split()),
    *(
        f"{op}: op not declared"
        for op in FOR_KERNELS
        if not (ROOT / "conformance/backends/simd/ops" / op.replace(".", "/")).exists()
    ),
}
CPU_FLAGS = {"avx3": "avx512vl", "avx2": "avx2", "sse4": "sse4_2", "ssse3": "ssse3"}


def test_standard_suite_on_the_second_opinions():
    _, report = report_of("run", "--backend", "eigen", *EVERYTHING)
    assert report["summary"]["passed"] > 180_000
    assert all(why.endswith(" not declared") for why in report["why_unsupported"])


@pytest.mark.parametrize(
    "backend", ["simd", "simd:scalar", *(f"simd:{name}" for name in CPU_FLAGS)]
)
def test_standard_suite(backend):
    flag = CPU_FLAGS.get(backend.removeprefix("simd:"))
    if flag and flag not in Path("/proc/cpuinfo").read_text().split():
        assert "this processor lacks" in assay("run", "--backend", backend, status=2).stderr
        return
    text, report = report_of(
        "run", "--backend", backend, *EVERYTHING, "--require", ROOT / ".ci/require.jsonl"
    )
    assert report["summary"]["passed"] > 50000
    unsupported = {why for why in report["why_unsupported"] if why.split(":")[0] in FOR_KERNELS}
    assert unsupported == BEYOND_SIMD
    assert text.splitlines()[-1].startswith("PASS")
    if flag:
        assert report["backend"]["name"].lower() == f"simd ({backend.removeprefix('simd:')})"


@pytest.mark.parametrize("name", ["scalar", *CPU_FLAGS])
def test_smoke_on_each_instruction_set(name):
    is_there = name == "scalar" or CPU_FLAGS[name] in Path("/proc/cpuinfo").read_text().split()
    run = ("run", "--backend", f"simd:{name}", "--suite", "smoke", *EVERYTHING)
    done = assay(*run, status=0 if is_there else 2)
    assert "\nPASS: " in done.stdout if is_there else "this processor lacks" in done.stderr


@pytest.mark.parametrize(
    ("subject", "least"), [("sub", 590), ("strided-slice", 590), ("int8-ops", 430)]
)
def test_recorded_cases(subject, least):
    vectors = ROOT / "vectors/recorded" / subject
    _, report = report_of("run", "--backend", "simd", "--vectors", vectors, *EVERYTHING)
    assert report["summary"]["passed"] >= least


def test_no_backend_is_missing_but_for_instruction_sets():
    listing = assay("list", "backends").stdout
    assert "mlir:flatten" in listing
    assert not re.search("missing: (?!this processor)", listing)

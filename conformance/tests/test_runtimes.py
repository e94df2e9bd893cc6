"""The real runtimes, with the profile and the known failures of each."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from harness import (
    ASSAY,
    IS_FULL,
    ROOT,
    SLOW_SUITE,
    assay,
    read_lines,
    report_of,
    write_lines,
    xnnpack_list,
)

KNOWN = ROOT / "conformance/known"
TFL = ("--filter", "tfl.*")
SUB_AND_SLICE = ("--op", "tfl.sub", "--op", "tfl.strided_slice")
COMMON_OPS = [f"--op=tfl.{op}" for op in ("sub", "add", "mul", "conv_2d")]
# backend: profile, known failures, the least cases of smoke that pass
RUNTIMES = {
    "litert:reference": ("litert", "litert", 1200),
    "litert:optimized": ("litert-optimized", "litert-optimized", 800),
    "litert:xnnpack": ("xnnpack-without-avx2", "litert-xnnpack", 800),
    "tflm": ("tflm", "tflm", 800),
    "xnnpack": ("xnnpack+float-rescale", xnnpack_list(), 300),
    "onert": ("keep-infinities+float-softmax", "onert", 600),
}


def flags_of(backend):
    profile, known, _ = RUNTIMES[backend]
    hangs = ("--timeout", 2, "--max-timeouts", 1000) if backend == "onert" else ()
    return ("--backend", backend, "--profile", profile, "--known", KNOWN / f"{known}.jsonl", *hangs)


def gating_groups(report):
    return [group for group in report["groups"] if "apart" not in group]


@cache
def report_on(backend):
    ops = TFL if IS_FULL or backend in ("litert:reference", "tflm") else COMMON_OPS
    run = ("run", *flags_of(backend), *ops, "--suite", SLOW_SUITE, "--gate", "disputed")
    return report_of(*run)[1]


@pytest.mark.parametrize("backend", RUNTIMES)
def test_every_failure_is_known(backend):
    report = report_on(backend)
    assert report["summary"]["passed"] >= RUNTIMES[backend][2]
    assert report["summary"]["known"] > 0


@pytest.mark.parametrize("backend", ["xnnpack", "litert:xnnpack", "tflm"])
def test_a_campaign_finds_no_new_cause(backend):
    assay("fuzz", *flags_of(backend), "--seed", 1, "--cases", 2000, "--gate", "disputed")


@pytest.mark.parametrize(
    "name", sorted({known for _, known, _ in RUNTIMES.values()} | {"xnnpack", "xnnpack-2024"})
)
def test_the_witnesses_pass_on_a_right_backend_and_the_manual_has_each_cause(name):
    entries = read_lines(KNOWN / f"{name}.jsonl")
    witnesses = [entry["witness"] | {"id": str(n)} for n, entry in enumerate(entries)]
    run = ("run", "--backend", "eigen", "--vectors", write_lines("witnesses.jsonl", witnesses))
    assay(*run, "--gate", "disputed")
    pages = [ROOT / "docs/findings.md", *ROOT.glob("docs/findings/*.md")]
    manual = "".join(page.read_text() for page in pages)
    for entry in entries:
        assert f"`{entry['reason'].partition(':')[0]}`" in manual


def test_each_builtin_is_judged_against_a_runtime():
    rows = [
        row for backend in ("litert:reference", "tflm") for row in report_on(backend)["by_type"]
    ]
    manifest = (ROOT / "reference/ops/manifest.txt").read_text().split()
    builtins = {op.replace("/", ".") for op in manifest if op.startswith("tfl/")}
    assert {row["op"] for row in rows if row["passed"] > 0} == builtins


@pytest.mark.parametrize("fault", ["sub-shift-ties-up", "slice-swapped-masks"])
@pytest.mark.parametrize("name", ["tflm", "onert"])
def test_a_list_hides_no_other_fault(name, fault):
    run = ("run", "--backend", f"fault:{fault}", "--suite", "smoke", "--no-shrink")
    _, report = report_of(*run, "--known", KNOWN / f"{name}.jsonl", status=1)
    assert report["summary"]["failed"] > report["summary"]["known"]


def test_limits_and_lists_hold_for_disputed_cases():
    def case(name, shape):
        x = {"type": "i16", "shape": shape, "scale": 1, "values": [0] * min(shape)}
        y = {"type": "i16", "scale": 2}
        return {"id": name, "op": "tfl.sub", "inputs": [x, x], "outputs": [y]}

    cases = [case("plain", [1]), case("empty", [1, 0]), case("deep", [1] * 33)]
    _, report = report_of(
        "run", *flags_of("tflm"), "--vectors", write_lines("c.jsonl", cases), "--gate", "disputed"
    )
    assert [report["summary"][key] for key in ("passed", "known", "unsupported")] == [1, 1, 1]


def test_tflm_is_diagnosed_without_being_told():
    text, report = report_of("run", "--backend", "tflm", *SUB_AND_SLICE, status=1)
    (group,) = (
        group
        for group in report["groups"]
        if (group["op"], group["kind"]) == ("tfl.sub", "mismatch") and group["cases"] > 100
    )
    assert group["matches"][0].startswith("profile tflm (")
    # The one cause shows in both quantized types.
    assert re.search(rf"FAIL tfl.sub: {group['cases']:,} of", text)
    assert re.search(r"pattern V1", text)
    assert re.search(r"pattern D1", text)


def test_the_suite_rediscovers_the_wrap_in_the_optimized_mul():
    run = ("run", "--backend", "litert:optimized", "--profile", "litert-optimized")
    _, report = report_of(*run, "--op", "tfl.mul", "--type", "i8", status=1)
    (group,) = gating_groups(report)
    assert "always off by 255; pattern int16-wrap" in group["cause"]


@pytest.mark.parametrize("op", ["tfl.conv_2d", "tfl.depthwise_conv_2d"])
def test_the_suite_rediscovers_the_negative_padding_in_xnnpack(op):
    _, report = report_of(
        "run", "--backend", "xnnpack", "--profile", "xnnpack+float-rescale", "--op", op, status=1
    )
    (group,) = gating_groups(report)
    assert group["cases"] > 50
    said = [group["trigger"]["text"], *group["shared"]]
    assert re.search("padding at most -1|the last window ends before x does", str(said))


def test_the_manual_names_the_pinned_versions():
    page = (ROOT / "docs/findings.md").read_text()
    for pin in (ROOT / "conformance/backends/runtimes/requirements.txt").read_text().split():
        package, version = pin.split("==")
        assert package == "numpy" or f"`{package}` {version}" in page


def test_a_missing_package_is_named_with_its_cure(monkeypatch):
    monkeypatch.setenv("ASSAY_PYTHON", "/usr/bin/python3")
    assert (
        "has no tflite_micro: install the wheel with the extra [runtimes], run tools/runtimes"
        in assay("run", "--backend", "tflm", status=2).stderr
    )
    assert re.search(r"onert .*\n? *missing: ", assay("list", "backends").stdout)


def test_compare_runs_all_that_are_installed():
    selection = ("--filter", "tfl.sub/i8/unit-ties/*")
    printed = assay("compare", *selection, "--out", "all", status=1).stdout
    verdicts = dict(re.findall(r"^(\S+) +(PASS|FAIL)", printed, re.MULTILINE))
    assert set(RUNTIMES) | {"simd", "eigen", "mcu:cortex-m55"} <= set(verdicts)
    assert (verdicts["litert:reference"], verdicts["xnnpack"]) == ("PASS", "FAIL")
    page = Path("all/index.html").read_text()
    assert "mlir" not in page.partition("</style>")[2].replace(str(ROOT), "")
    assert page.index("xnnpack") < page.index("eigen")
    for link in re.findall(r'href="([^"#]+)', page):
        assert Path("all", link).exists()
    reports = [json.loads(path.read_text()) for path in Path("all").glob("*/report.json")]
    assert set(verdicts) <= {report["backend"]["spec"] for report in reports}


def test_the_delegate_flushes_subnormals_in_a_pool_that_is_no_copy():
    x = {"type": "f32", "shape": [1, 2, 1, 1], "bits": ["0x00000001", "0x80000002"]}
    cases = [
        {
            "op": "tfl.max_pool_2d",
            "inputs": [x],
            "attrs": {
                "padding": "VALID",
                "filter_h": rows,
                "filter_w": 1,
                "stride_h": stride,
                "stride_w": 1,
                "activation": activation,
            },
        }
        for rows, stride in [(1, 1), (2, 1), (2, 3)]
        for activation in ("NONE", "RELU")
    ]
    run = ("run", "--backend", "litert:xnnpack", "--vectors", write_lines("c.jsonl", cases))
    assay(*run, "--profile", "xnnpack-without-avx2")
    assert report_of(*run, status=1)[1]["summary"]["failed"] == 3


def test_the_delegate_leaves_a_bias_with_a_zero_point_to_the_optimized_kernel():
    x = {"type": "i8", "shape": [1, 1], "scale": 0.01412200927734375, "values": [0]}
    w = x | {"scale": 0.0262451171875, "constant": True}
    bias = {"type": "i32", "shape": [1], "scale": 0.001953125, "constant": True, "values": [1735]}
    y = {"type": "i8", "scale": 0.08575439453125}
    cases = [
        {"op": "tfl.fully_connected", "inputs": [x, w, bias | {"zero_point": z}], "outputs": [y]}
        for z in (0, 1)
    ]
    vectors = ("--vectors", write_lines("c.jsonl", cases))
    assert report_of("run", *flags_of("litert:xnnpack"), *vectors)[1]["summary"]["passed"] == 2
    assay("run", "--backend", "litert:xnnpack", "--profile", "tflite", *vectors, status=1)


def test_the_suite_rediscovers_the_short_int4_sums_wherever_the_delegate_has_them():
    (entry,) = (e for e in read_lines(KNOWN / "litert-xnnpack.jsonl") if "int4-wrap" in e["reason"])
    run = ("run", "--backend", "litert:xnnpack", "--profile", "xnnpack-without-avx2")
    witness = write_lines("witness.jsonl", [entry["witness"]])
    status = subprocess.run([ASSAY, *run, "--vectors", witness], check=False).returncode
    _, report = report_of(*run, "--op", "tfl.fully_connected", "--type", "i8xi4", status=status)
    causes = [group["cause"] for group in gating_groups(report)]
    assert any("pattern int4-wrap" in cause for cause in causes) == (status == 1)


def test_only_an_entry_that_depends_on_the_machine_may_have_a_witness_that_passes():
    (entry,) = (e for e in read_lines(KNOWN / "litert-xnnpack.jsonl") if "int4-wrap" in e["reason"])

    def run(own, status):
        known = ("--known", write_lines("known.jsonl", [own]))
        select = ("--suite", "smoke", "--op", "tfl.fully_connected")
        return assay("run", "--backend", "eigen", *select, *known, status=status)

    run(entry, 0)
    assert "its witness passes" in run(entry | {"depends_on_machine": False}, 1).stdout
    shape = {key: value for key, value in entry.items() if key != "predicate"}
    assert "must predict the wrong answer" in run(shape | {"features": "rank>=1"}, 2).stderr


@pytest.mark.parametrize("fault", ["svdf.output-offset-zero", "fully_connected.swapped-nibbles"])
def test_the_entries_for_state_and_int4_hide_no_other_fault(fault):
    run = ("run", "--backend", f"fault:{fault}", "--op", "tfl." + fault.partition(".")[0])
    flags = ("--gate", "disputed", "--no-shrink", "--known", KNOWN / "litert-xnnpack.jsonl")
    _, report = report_of(*run, *flags, status=1)
    assert report["summary"]["failed"] > 0
    assert report["summary"]["known"] == 0

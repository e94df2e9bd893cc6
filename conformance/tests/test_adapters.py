"""The adapters for other people's libraries, on stand-ins that have those libraries' interfaces."""

import shlex
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, assay, read_lines, report_of, write_lines

STAND_INS = ROOT / "conformance/tests/stand_ins"
ADAPTERS = ["cmsis-nn", "esp-nn", "tflite-micro"]
CONVOLUTIONS = ("--suite", "smoke", "--op", "tfl.conv_2d", "--type", "i8")


def library(name, *flags):
    folder = STAND_INS / name.replace("-", "_")
    sources = sorted(folder.glob("*.c*"))
    headers = f"-I{folder} -I{ROOT}/conformance/adapters/tflite_micro"
    return ("--adapter", name, "--kernel", *sources, f"--cflags={headers} {' '.join(flags)}")


def judged_by(report):
    return {row["function"]: row["passed"] + row["failed"] for row in report["by_function"]}


def test_an_archive_is_checked_function_by_function_and_what_it_lacks_is_listed():
    folder = STAND_INS / "cmsis_nn"
    subprocess.run(["cc", "-O2", "-c", folder / "kernels.c"], check=True)
    subprocess.run(["ar", "rcs", "my lib.a", "kernels.o"], check=True)
    run = ("run", "--adapter", "cmsis-nn", "--kernel", "my lib.a", f"--cflags=-I{folder}")
    text, report = report_of(*run, "--suite", "smoke")
    judged = judged_by(report)
    assert judged["arm_convolve_wrapper_s8"] == judged["arm_convolve_s8"] > 500
    assert 100 < judged["arm_convolve_1x1_s8"] < judged["arm_convolve_s8"]
    for name in ("fully_connected", "batch_matmul", "elementwise_add", "maximum", "pad"):
        assert judged[f"arm_{name}_s8"] > 10
    assert "arm_reshape_f32" in judged
    absent = report["backend"]["absent"]
    assert len(absent) + len(judged) == 94
    assert {"arm_softmax_s8", "arm_pad_f32"} <= set(absent)
    assert f"{len(absent)} functions that the library lacks" in text.splitlines()[-1]
    assert any("that the axis is the function's own" in why for why in report["why_unsupported"])
    assert "arm_softmax_s8" in Path("report/index.html").read_text()


@pytest.mark.parametrize("target", ["host", "cortex-m55"])
def test_a_bug_in_a_kernel_and_its_wrapper_is_one_group_that_names_both(target):
    flags = library("cmsis-nn", "-DSLIP_DROPS_THE_BIAS")
    text, report = report_of("run", *flags, "--target", target, *CONVOLUTIONS, status=1)
    (group,) = report["groups"]
    assert set(group["functions"]) == {"arm_convolve_1x1_s8", "arm_convolve_wrapper_s8"}
    assert "stride_w>=2" in group["trigger"]["factors"]
    assay(*shlex.split(group["smallest"]["replay"])[1:], status=1)
    assert "function: arm_convolve" in text


def test_an_overflow_stays_apart_from_a_bug_of_shape_and_names_the_values_that_it_needs():
    flags = library("cmsis-nn", "-DSLIP_DOUBLES_THE_SUM", "-DSLIP_FROM_CHANNEL_124")
    cases = ("--op", "tfl.depthwise_conv_2d", "--filter", "*/i8/saturation/*")
    _, report = report_of("run", *flags, *cases, "--filter", "*/i8/classes/4??", status=1)
    of_shape, of_values = sorted(
        (group["trigger"] for group in report["groups"]), key=lambda one: not one["factors"]
    )
    assert "bias=0" in of_shape["factors"]
    assert "result is about 2^29 or more" in of_values["text"]


def test_each_function_gets_the_scratch_that_its_own_size_function_gives():
    _, report = report_of(
        "run", *library("cmsis-nn", "-DSLIP_SHORT_SCRATCH"), *CONVOLUTIONS, status=1
    )
    (group,) = report["groups"]
    assert list(group["functions"]) == ["arm_convolve_s8"]
    assert "wrote past the end of scratch" in group["cause"]


def entry_and_cause_of(reading):
    _, report = report_of("run", *reading, *CONVOLUTIONS, status=1)
    (group,) = report["groups"]
    witness = read_lines(Path("report") / group["smallest"]["file"])[0]
    entry = {"reason": "reads on", "op": "tfl.conv_2d", "kind": "memory", "witness": witness}
    return entry, group["cause"]


def test_a_known_stray_read_hides_no_wrong_value_and_no_other_function():
    reading = library("cmsis-nn", "-DSLIP_READS_ON")
    entry, _ = entry_and_cause_of(reading)
    entry["features"] = "filter_h=1 filter_w=1"
    known = ("--known", write_lines("known.jsonl", [entry]), *CONVOLUTIONS)
    assay("run", *reading, *known)

    both = library("cmsis-nn", "-DSLIP_READS_ON", "-DSLIP_DROPS_THE_BIAS")
    _, report = report_of("run", *both, *known, status=1)
    assert [group["kind"] for group in report["groups"]] == ["mismatch"]

    write_lines("known.jsonl", [{**entry, "functions": ["arm_convolve_1x1_s8"]}])
    assay("run", *reading, *known, "--no-shrink", status=1)


def test_an_entry_with_a_cause_excuses_no_other_and_goes_stale_only_where_its_function_runs():
    reading = library("cmsis-nn", "-DSLIP_READS_ON")
    entry, cause = entry_and_cause_of(reading)
    entry["cause"] = cause
    known = ("--known", write_lines("known.jsonl", [entry]), *CONVOLUTIONS, "--no-shrink")
    assay("run", *reading, *known)
    both = library("cmsis-nn", "-DSLIP_READS_ON", "-DSLIP_SHORT_SCRATCH")
    assert "wrote past the end of scratch" in assay("run", *both, *known, status=1).stdout

    for function, status in (("arm_convolve_1x1_s8", 1), ("arm_convolve_1x1_s8_fast", 0)):
        write_lines("known.jsonl", [{**entry, "functions": [function]}])
        assay("run", *library("cmsis-nn"), *known, status=status)

    write_lines("known.jsonl", [{**entry, "kind": "mismatch", "cause": "wrong values"}])
    assert "would hide every failure" in assay("run", *reading, *known, status=2).stderr


def test_a_report_excuses_its_own_failures_in_several_functions():
    run = ("run", *library("cmsis-nn", "-DSLIP_READS_ON", "-DSLIP_DROPS_THE_BIAS"), *CONVOLUTIONS)
    assay(*run, "--no-shrink", "--report", "first", status=1)
    assay(*run, "--known", "first/known.jsonl")
    assay(*run, "--baseline", "first")


def test_esp_nn_is_checked_in_plain_c_and_as_its_build_chooses():
    _, report = report_of("run", *library("esp-nn"), "--suite", "smoke")
    judged = judged_by(report)
    assert judged["esp_nn_conv_s8_ansi"] == judged["esp_nn_conv_s8_opt"] > 300
    assert judged["esp_nn_mul_broadcast_channel_s8_ansi"] > 5
    _, report = report_of("run", *library("esp-nn", "-DSLIP"), *CONVOLUTIONS, status=1)
    (group,) = report["groups"]
    assert list(group["functions"]) == ["esp_nn_conv_s8_opt"]
    assert "groups>=2" in group["trigger"]["factors"]


def test_an_interpreter_gets_each_case_as_a_model():
    negations = ("--filter", "tfl.neg/f32/lengths/*")
    text, report = report_of("run", *library("tflite-micro"), *negations)
    assert report["summary"]["passed"] > 5
    assert "not checked: the kernel's use of memory" in text
    text, _ = report_of("run", *library("tflite-micro", "-DSLIP"), *negations, status=1)
    assert "of f32[17]" in text


def test_an_interpreters_complaint_is_the_cause():
    deep = {"type": "f32", "shape": [1] * 5, "values": [1]}
    cases = write_lines("deep.jsonl", [{"id": "deep", "op": "tfl.neg", "inputs": [deep]}])
    done = assay("run", *library("tflite-micro"), "--vectors", cases, "--no-shrink", status=1)
    assert "rank 5 is too high" in done.stdout


def test_files_without_the_library_are_refused():
    Path("other.c").write_text("int other;\n")
    done = assay("run", "--adapter", "cmsis-nn", "--kernel", "other.c", status=2)
    assert "no file of --kernel defines a function of cmsis-nn" in done.stderr


@pytest.mark.parametrize("name", ADAPTERS)
def test_the_files_for_a_real_board_need_only_the_library(name):
    assay("init", "port", "--adapter", name, "--target", "port")
    headers = ("-Iport", "-Iport/include", f"-I{STAND_INS / name.replace('-', '_')}")
    sources = sorted(Path("port").glob("*.c*"))
    subprocess.run(["cc", "-Wall", "-Werror", *headers, "-r", *sources, "-o", "all.o"], check=True)
    missing = subprocess.run(["nm", "-u", "all.o"], check=True, capture_output=True, text=True)
    assert "assay" not in missing.stdout
    assert "my_backend" not in missing.stdout


LISTS = sorted((ROOT / "conformance/known/libraries").glob("*.jsonl"))


@pytest.mark.parametrize("path", LISTS, ids=lambda path: path.stem)
def test_a_shipped_list_opens_and_names_only_functions_of_its_adapter(path):
    adapter = next(name for name in ADAPTERS if path.stem.startswith(name)).replace("-", "_")
    source = "".join(one.read_text() for one in (ROOT / "conformance/adapters" / adapter).iterdir())
    for entry in read_lines(path):
        for name in entry.get("functions", []):
            assert name.removeprefix("esp_nn_").removesuffix("_ansi").removesuffix("_opt") in source
    assay("run", "--backend", "simd", "--known", path, "--op", "tfl.reshape", "--suite", "tiny")


def test_a_shipped_entry_is_stale_on_a_right_library_that_has_its_function():
    own = [path for path in LISTS if path.stem.startswith("cmsis-nn")]
    known = write_lines("known.jsonl", [one for path in own for one in read_lines(path)])
    _, report = report_of("run", *library("cmsis-nn"), "--known", known, *CONVOLUTIONS, status=1)
    stale = " ".join(report["stale"])
    assert "its witness passes: grouped-null-bias" in stale
    assert "its witness passes: read-ahead" in stale
    assert "long-odd-filter" not in stale


def test_the_shipped_lists_excuse_any_answer_only_where_memory_decides_it():
    loose = {
        entry["reason"].partition(":")[0]
        for path in LISTS
        for entry in read_lines(path)
        if not entry.keys() & {"answers", "profile", "cause"}
    }
    assert loose == {"grouped-null-bias", "block-null-bias", "grouped-1x1"}

"""Whatever a backend does is reported as exactly that, for that case, and the run goes on."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import ASSAY, ROOT, assay, built_backend, report_of, row_case, rows, write_lines

TROUBLES = [
    ("crash", "crash", "killed by SIGSEGV"),
    ("crash-misaligned", "crash", "declare .alignment"),
    ("write-far", "memory", "read or wrote far past the end of its output"),
    ("abort", "crash", "stderr:   kernel.c:12: no room"),
    ("exit", "crash", "exited with status 0"),
    ("hang", "timeout", "no answer in 1 s"),
    ("flood-stderr", "timeout", "no answer in 1 s"),
    ("rubbish", "protocol", r'"debug: \x1b[31m7\n'),
    ("flood", "protocol", "printed rubbish"),
    ("write-past", "memory", "wrote past the end of its output"),
    ("copy-past", "memory", "at byte 28 of a buffer of 28 bytes"),
    ("write-before", "memory", "wrote before the start of its output"),
    ("write-on-and-on", "memory", "wrote past the end of its output"),
    ("change-input", "memory", "changed its input a"),
    ("read-past", "memory", "read past the end of its input b"),
    ("read-before", "memory", "read before the start of its input b"),
    ("unwritten", "memory", "3 elements of i32[7], the first at element 4"),
    ("unwritten-aligned", "memory", "left output lanes unwritten"),
    ("write-the-fill", "mismatch", ", got -1515870811"),
    ("wrong-aligned", "mismatch", "only when buffers are aligned"),
    ("wrong-misaligned", "mismatch", "only when buffers are misaligned"),
    ("wrong-shape", "mismatch", "expected i32[7], got i32[7, 1]"),
    ("huge-shape", "protocol", "a wrong shape"),
    ("asserts-scratch", "memory", "which is -1 as a signed number"),
    ("reject", "error", "7 is unlucky"),
    ("decline", "declined", "declined a core case"),
]


def batching(mode):
    return f"exec:{sys.executable} '{ROOT}/conformance/tests/backends/batching.py' {mode}"


def expect_only_row_7_to_fail(backend, kind, words, count=12):
    run = ("run", "--backend", backend, "--timeout", 1)
    text, report = report_of(*run, "--vectors", rows(count), status=1)
    assert [(failure["id"], failure["kind"]) for failure in report["failures"]] == [("row/7", kind)]
    assert report["summary"]["passed"] == count - 1
    assert words in text
    assert words in assay(*run, "--vectors", "report/failures/1.jsonl", status=1).stdout


@pytest.mark.parametrize(("mode", "kind", "words"), TROUBLES)
def test_trouble(mode, kind, words):
    expect_only_row_7_to_fail(built_backend("misbehaving", mode), kind, words)


@pytest.mark.parametrize("mode", ["write-past", "write-before", "change-input", "unwritten"])
def test_memory_trouble_without_fences(mode):
    words = next(words for name, _, words in TROUBLES if name == mode)
    expect_only_row_7_to_fail(built_backend("misbehaving", mode, "small"), "memory", words)


def test_a_large_wrong_shape_does_not_fill_the_report():
    backend = built_backend("misbehaving", "large-shape")
    text, _ = report_of("run", "--backend", backend, "--vectors", rows(), status=1)
    assert "got i32[100000]" in text
    assert Path("report/report.json").stat().st_size < 10000


@pytest.mark.parametrize("mode", ["log", "legal-read-past", "needs-alignment"])
def test_what_is_allowed(mode):
    assert (
        "PASS: 12 cases"
        in assay("run", "--backend", built_backend("misbehaving", mode), "--vectors", rows()).stdout
    )


def test_a_small_backend_gets_what_fits_and_the_rest_is_counted():
    backend = built_backend("misbehaving", "none", "small")
    text, report = report_of("run", "--backend", backend, "--filter", "tfl.sub/i32/lengths/*")
    assert report["summary"]["passed"] > 130
    assert "too large for the backend's memory" in text


@pytest.mark.parametrize(
    ("mode", "kind", "words"),
    [
        ("crash", "crash", "killed by SIGABRT"),
        ("hang", "timeout", "no answer"),
        ("bad-checksum", "protocol", "wrong checksum"),
        ("report-crash", "crash", "hard fault at 0x1234"),
    ],
)
def test_a_batch_is_bisected(mode, kind, words):
    expect_only_row_7_to_fail(batching(mode), kind, words, count=8 if mode == "hang" else 100)


def test_a_failure_that_needs_earlier_cases_says_so():
    run = ("run", "--vectors", rows(), "--backend")
    assert "passes alone" in assay(*run, built_backend("misbehaving", "stateful"), status=1).stdout
    assert "alone" not in assay(*run, built_backend("misbehaving", "reject"), status=1).stdout


def test_a_batch_fills_the_window():
    done = assay("run", "--backend", batching("none"), "--vectors", rows(100), "--show-stderr")
    assert done.stderr == "batch of 100\n"


def test_a_crash_that_no_single_case_repeats_is_no_pass():
    text, _ = report_of(
        "run", "--backend", batching("crash-in-company"), "--vectors", rows(), status=1
    )
    assert "neither half does it alone" in text


def test_a_backend_that_always_hangs_is_given_up():
    vectors = write_lines("sevens.jsonl", [row_case(7, f"seven/{n}") for n in range(200)])
    backend = built_backend("misbehaving", "hang")
    _, report = report_of(
        "run",
        "--backend",
        backend,
        "--vectors",
        vectors,
        "--timeout",
        0.1,
        "--max-timeouts",
        3,
        status=1,
    )
    assert (report["summary"]["failed"], report["summary"]["not_run"]) == (3, 197)


@pytest.mark.parametrize(
    ("backend", "words"),
    [
        ("exec:true", "exited with status 0 before it greeted"),
        ("exec:./absent", "not found"),
        ("exec:yes", "rubbish in place of a greeting"),
        ("smid", 'did you mean "simd"?'),
        ("./kernel", "exec:./kernel"),
        (batching("newer"), "speaks protocol 2"),
        (built_backend("misbehaving", "none", "brodcast=0"), 'did you mean "broadcast"?'),
        (built_backend("misbehaving", "none", "rank"), "cannot read the limits"),
    ],
)
def test_a_backend_that_cannot_start(backend, words):
    assert words in assay("run", "--backend", backend, status=2).stderr


def test_forgetting_to_ask_for_prepared_parameters_is_explained():
    backend = built_backend("misbehaving", "unprepared")
    assert (
        ".prepared = true"
        in assay("run", "--backend", backend, "--vectors", rows(), status=1).stdout
    )


def living_processes(marker):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            arguments = (folder / "cmdline").read_text().split("\0")
        except OSError:
            continue
        if arguments[0].endswith("/misbehaving") and marker in arguments:
            found.append(folder.name)
    return found


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("number", "mode", "processes"),
    [
        (signal.SIGINT, "hang-with-child", 2),
        (signal.SIGTERM, "hang-with-child", 2),
        (signal.SIGKILL, "hang", 1),
    ],
)
def test_no_process_outlives_a_signal(number, mode, processes):
    marker = f"run-{os.getpid()}-{number}"
    backend = built_backend("misbehaving", mode, "broadcast=0", marker)
    run = subprocess.Popen(
        [
            ASSAY,
            "run",
            "--backend",
            backend,
            "--vectors",
            rows(),
            "--timeout",
            "99",
            "--report",
            "report",
        ]
    )
    wait_until(lambda: len(living_processes(marker)) == processes)
    run.send_signal(number)
    assert run.wait(timeout=30) == -number
    wait_until(lambda: not living_processes(marker))
    if number != signal.SIGKILL:
        assert not list(Path("report").iterdir())

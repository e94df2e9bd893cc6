"""Right values are not enough: a backend must not break, trip a sanitizer or end badly."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import ASSAY, BUILD, ROOT, assay, read_lines, report_of, row_case, rows, write_lines
from lxml import etree


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ending")

    def backend(mode, sanitizer=None):
        program = folder / (sanitizer or "plain")
        if not program.exists():
            command = ["cc", "-g", f"-I{ROOT}/conformance/kit/include", "-o", program]
            command += [f"-fsanitize={sanitizer}"] if sanitizer else []
            sources = [ROOT / "conformance/tests/backends/ending.c", BUILD / "lib/libassay_kit.a"]
            subprocess.run([*command, *sources], check=True)
        return ("--backend", f"exec:{program} {mode}")

    return backend


def run_rows(backend, *more, status):
    return report_of("run", *backend, "--vectors", rows(), *more, status=status)


@pytest.mark.parametrize("sanitizer", [None, "undefined", "address"])
def test_a_sound_backend_passes_whatever_it_logs(build, sanitizer):
    run_rows(build("chatter", sanitizer), status=0)


@pytest.mark.parametrize(
    ("mode", "sanitizer", "kind", "words"),
    [
        ("overflow", "undefined", "sanitizer", "signed integer overflow at ending.c"),
        ("leak", "address", "shutdown", "LeakSanitizer"),
        ("valgrind", None, "sanitizer", "Valgrind: a leak"),
        ("load-whole-vector", "address", "crash", "use-after-poison"),
        ("exit-3-after-7", None, "shutdown", "status 3"),
    ],
)
def test_it_is_put_down_to_its_case(build, mode, sanitizer, kind, words):
    backend = build(mode, sanitizer)
    text, report = run_rows(backend, status=1)
    assert [(one["id"], one["kind"]) for one in report["failures"]] == [("row/7", kind)]
    assert words in text
    assay("run", *backend, "--vectors", "report/failures/1.jsonl", status=1)
    assay("run", *backend, "--vectors", rows(), "--known", "report/known.jsonl")
    assay("run", *backend, "--vectors", rows(), "--baseline", "report")
    assay("run", *backend, "--vectors", rows(6))


@pytest.mark.parametrize(("mode", "words"), [("exit-3", "status 3"), ("abort-at-exit", "SIGABRT")])
def test_a_bad_ending_of_no_case_fails_the_run(build, mode, words):
    text, report = run_rows(build(mode), status=1)
    assert words in text
    assert (report["verdict"], report["failures"]) == ("fail", [])
    assert words in etree.parse("report/junit.xml").find(".//failure").get("message")
    assay("report", "report", "--out", "copy", status=1)
    known = ("--vectors", rows(), "--known", "report/known.jsonl")
    assay("run", *build(mode), *known)
    assay("run", *build("exit-3" if mode != "exit-3" else "abort-at-exit"), *known, status=1)


def test_a_bad_ending_fails_a_campaign_and_cases_from_a_pipe(build):
    assay("fuzz", *build("exit-3"), "--cases", 20, "--seed", 1, status=1)
    cases = Path(rows()).read_text()
    assay("run", *build("exit-3-after-7"), "--vectors", "-", stdin=cases, status=1)


def test_an_excused_crash_does_not_hide_a_leak(build):
    cases = write_lines("cases.jsonl", map(row_case, [7, 0, 1]))
    report_of("run", *build("abort-if-empty", "address"), "--vectors", cases, status=1)
    known = ("--known", "report/known.jsonl", "--vectors")
    assert (
        "not checked" not in assay("run", *build("abort-if-empty", "address"), *known, cases).stdout
    )
    leaky = ("run", *build("leak-and-abort-if-empty", "address"), *known)
    assert "LeakSanitizer" in assay(*leaky, cases, status=1).stdout
    piped = assay(*leaky, "-", stdin=Path(cases).read_text())
    assert "not checked: leaks in the cases before a crash" in piped.stdout


def test_a_missing_result_of_a_disputed_case_fails():
    cases = write_lines("cases.jsonl", map(row_case, [0, 1]))
    right = {"id": "row/1", "outputs": [{"type": "i32", "shape": [1], "values": [99]}]}
    check = ("check", "--vectors", cases, "--results", "results.jsonl")
    write_lines("results.jsonl", [right])
    assay(*check, status=1)
    write_lines("results.jsonl", [right, {"id": "row/0", "error": "empty"}])
    assay(*check)


def test_a_campaign_hears_a_sanitizer(build):
    rows()
    fuzz = ("fuzz", *build("overflow", "undefined"), "--corpus", ".")
    assert "UBSan" in assay(*fuzz, "--cases", 100, "--seed", 1, status=1).stdout


@pytest.mark.parametrize("kind", ["abort", "write", "hang"])
def test_no_backend_may_break_on_a_disputed_case(build, kind):
    cases = ("--vectors", write_lines("cases.jsonl", [row_case(0), row_case(1)]))
    _, report = report_of("run", *build(f"{kind}-if-empty"), *cases, "--timeout", 1, status=1)
    assert [one["id"] for one in report["failures"]] == ["row/0"]
    # A mended backend meets what this run requires.
    assert read_lines("report/require.jsonl")[0]["cases"] == 2
    assay("run", *build("sound"), *cases, "--require", "report/require.jsonl")
    assay("run", *build("reject-if-empty"), *cases, "--require", "report/require.jsonl")


def test_a_campaign_finds_a_crash_on_a_disputed_case(build):
    assay("fuzz", *build("abort-if-empty"), "--cases", 3000, "--seed", 1, status=1)
    assay("fuzz", *build("reject-if-empty"), "--cases", 3000, "--seed", 1)


def test_an_entry_for_an_op_that_assay_lacks_is_no_pass(build):
    run = ("run", *build("misspelt-op"), "--suite", "smoke")
    assert "tfl.subb" in assay(*run, status=3).stdout.splitlines()[-1]
    assay(*run, "--op", "tfl.sub")


def processes_with(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            if mark.encode() in path.read_bytes():
                found.append(path.with_name("comm").read_text().strip())
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_marked(*arguments, **variables):
    mark = f"{Path.cwd()}/mark"
    environment = os.environ | variables | {"TEST_MARK": mark}
    return subprocess.Popen([ASSAY, *map(str, arguments)], env=environment), mark


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_child_in_a_session_of_its_own_ends_with_assay(build, number):
    process, mark = start_marked("run", *build("daemon"), "--vectors", rows(), "--timeout", 600)
    wait_until(lambda: processes_with(mark).count("plain") == 2)
    process.send_signal(number)
    process.wait()
    wait_until(lambda: not processes_with(mark))


def test_an_interrupted_comparison_keeps_what_it_has_and_is_no_pass():
    process, mark = start_marked(
        *("compare", "--backend", "simd", "--backend", "exec:sleep 600", "--backend", "eigen"),
        *("--vectors", rows(), "--jobs", 1, "--out", "out"),
    )
    wait_until(lambda: "sleep" in processes_with(mark))
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    reports = sorted(Path("out").glob("*/report.json"))
    verdicts = [json.loads(report.read_text())["verdict"] for report in reports]
    assert verdicts == ["pass", "nothing checked", "nothing checked"]
    assert "<title>assay: nothing checked" in Path("out/index.html").read_text().lower()
    assay("compare", "--backend", "simd", "--vectors", rows(), "--out", "out")
    assert len(list(Path("out").glob("*/report.json"))) == 1


def test_a_comparison_says_first_what_it_will_compile():
    backends = ("--backend", "simd", "--backend", "mcu:cortex-m4")
    first = assay("compare", *backends, "--vectors", rows(), "--out", "out").stdout.splitlines()[0]
    assert first.startswith("assay compiles these")
    assert first.endswith(": mcu:cortex-m4")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_compiler_ends_with_compare(number):
    Path("bin").mkdir()
    Path("bin/cmake").write_text("#!/bin/sh\nsleep 600 &\nwait\n")
    Path("bin/cmake").chmod(0o755)
    process, mark = start_marked(
        *("compare", "--backend", "mcu:cortex-m4", "--suite", "smoke", "--out", "out"),
        PATH=f"{Path.cwd()}/bin:{os.environ['PATH']}",
        XDG_CACHE_HOME=f"{Path.cwd()}/cache",
    )
    wait_until(lambda: "sleep" in processes_with(mark))
    process.send_signal(number)
    assert process.wait() == -number
    wait_until(lambda: not processes_with(mark))

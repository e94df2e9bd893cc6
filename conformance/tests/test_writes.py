"""A full disk, a kill or a closed pipe leaves what was stored whole, and the user's files alone."""

import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import ASSAY, BUILD, ROOT, assay, rows
from lxml import etree

GEN = ("gen", "--suite", "tiny", "--out", "out")
WRONG = ("--backend", "fault:sub-swapped-operands")
REPORT = ("run", *WRONG, "--vectors", "rows.jsonl", "--report", "out")
FUZZ = ("fuzz", *WRONG, "--cases", 50, "--jobs", 1, "--corpus", "out")
OLD_OPS = ("--op", "tfl.add", "--op", "tfl.mul")
NEW_OPS = ("--op", "tfl.add", "--op", "tfl.sub", "--seed", 1)


def files_in(folder):
    paths = [path for path in Path(folder).rglob("*") if path.is_file()]
    paths = [path for path in paths if ".assay-partial" not in str(path)]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def start(arguments, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([ASSAY, *map(str, arguments)], **options)


def sabotage(plan):
    return os.environ | {"LD_PRELOAD": str(BUILD / "tests/libsabotage.so"), "SABOTAGE": plan}


def sabotaged_at_each_rename(how, arguments):
    """Yields after each run that was cut short, and starts the next from the same folder."""
    shutil.copytree("out", "earlier")
    for step in itertools.count(1):
        process = start(arguments, env=sabotage(f"{how} {step}"))
        process.communicate()
        if process.returncode in (0, 1):
            assert step > 2
            return
        assert process.returncode == (-signal.SIGKILL if how == "kill" else 2)
        yield
        shutil.rmtree("out")
        shutil.copytree("earlier", "out")


@pytest.mark.parametrize("how", ["kill", "full"])
def test_vectors_are_whole_and_a_mix_of_old_and_new_is_not_read(how):
    assay(*GEN, *NEW_OPS)
    new = files_in("out")
    assay(*GEN, *OLD_OPS)
    old = files_in("out")
    for _ in sabotaged_at_each_rename(how, (*GEN, *NEW_OPS)):
        left = files_in("out")
        assert all(content in (old.get(name), new.get(name)) for name, content in left.items())
        assay("run", "--backend", "simd", "--vectors", "out", status=0 if left == old else 2)
        assay(*GEN, *NEW_OPS)
        assert files_in("out") == new


@pytest.mark.parametrize("how", ["kill", "full"])
def test_a_report_that_is_cut_short_holds_nothing_of_the_earlier_run(how):
    assay("run", "--backend", "simd", "--vectors", rows(5), "--report", "out")
    rows(2)
    for _ in sabotaged_at_each_rename(how, REPORT):
        assay("report", "out", "--out", "copy", status=2)
        left = files_in("out")
        assert b"<failure" in left.get("junit.xml", b"<failure")
        assert left.get("summary.md", b"# assay: fail").startswith(b"# assay: fail")
        assert not assay(*REPORT, status=1).stderr
        assert not Path("out/.assay-partial").exists()


def test_files_reach_the_disk_before_they_are_published():
    rows(2)
    log = start(REPORT, env=sabotage("log 0")).communicate()[1].splitlines()
    renames = [number for number, line in enumerate(log) if line == "rename"]
    assert log[: renames[0]].count("fsync") >= len(renames) > 5
    assert log[renames[-1] - 1] == log[-1] == "fsync"


@pytest.mark.parametrize("second", [REPORT, ("compare", *WRONG, "--out", "out")])
def test_one_run_at_a_time_has_a_reports_folder(second):
    cases = Path(rows()).read_text()
    first = ("run", "--backend", "simd", "--vectors", "-", "--report", "out")
    with start(first, stdin=subprocess.PIPE) as writer:
        while not list(Path("out").glob(".assay-partial/files/*")):
            assert writer.poll() is None
            time.sleep(0.01)
        assert "another assay is writing" in assay(*second, status=2).stderr
        writer.communicate(cases)
    assert json.loads(Path("out/report.json").read_text())["verdict"] == "pass"
    assert "<failure" not in Path("out/junit.xml").read_text()


def test_a_downloaded_report_is_replaced_like_any_other():
    rows()
    assay(*REPORT, status=1)
    Path("out/.assay-files").unlink()
    Path("out/failures/3.jsonl").write_text("edited")
    Path("out/failures/mine.jsonl").write_text("mine")
    assay("run", "--backend", "simd", "--vectors", rows(), "--report", "out")
    assert sorted(files_in("out/failures").values()) == [b"edited", b"mine"]
    assert "<failure" not in Path("out/junit.xml").read_text()
    assert not Path("out/known.jsonl").read_text()


def test_a_downloaded_page_of_several_backends_is_replaced_too():
    compare = ("compare", *WRONG, "--backend", "simd", "--vectors", rows(), "--out", "out")
    assay(*compare, status=1)
    for hidden in Path("out").rglob(".assay-files"):
        hidden.unlink()
    assert not assay(*compare, status=1).stderr


def test_a_comparison_that_stops_halfway_leaves_no_verdict_of_the_earlier_one():
    flags = ("--vectors", rows(), "--out", "out")
    assay("compare", *(["--backend", "simd"] * 2), *flags)
    assay("compare", "--backend", "absent", *flags, status=2)
    assert len(list(Path("out").rglob("report.json"))) == 3
    assay("compare", *WRONG, "--backend", "absent", *flags, status=2)
    (report,) = Path("out").rglob("report.json")
    assert json.loads(report.read_text())["verdict"] == "fail"
    assert len(list(Path("out").rglob("junit.xml"))) == 1


def test_backends_of_one_name_stay_apart_in_junit():
    assay("compare", *(["--backend", "simd"] * 2), "--vectors", rows(), "--out", "out")
    page = etree.parse("out/junit.xml")
    assert len({suite.get("name") for suite in page.iter("testsuite")}) == 2
    names = [(case.get("classname"), case.get("name")) for case in page.iter("testcase")]
    assert len(set(names)) == len(names) == 4


def test_a_corpus_keeps_its_entries():
    Path("out").mkdir()
    shutil.copy(rows(), "out")
    for _ in sabotaged_at_each_rename("kill", (*FUZZ, "--op", "tfl.sub", "--seed", 1)):
        assay("fuzz", "--backend", "simd", "--cases", 1, "--corpus", "out")
        assert files_in("out")["rows.jsonl"] == Path("rows.jsonl").read_bytes()
        assert all(name.endswith(".jsonl") for name in files_in("out"))


@pytest.mark.parametrize(("arguments", "status"), [(GEN, 0), (REPORT, 1), (FUZZ, 1)])
def test_a_full_disk(arguments, status):
    rows()
    assay(*arguments, "--op", "tfl.sub", status=status)
    if arguments == FUZZ:
        for entry in Path("out").iterdir():
            entry.unlink()
        shutil.copy(rows(0), "out")
    before = files_in("out")
    process = start(
        arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    )
    assert "cannot write" in process.communicate()[1]
    assert process.returncode == 2
    assert files_in("out") == before


def test_a_kill_in_mid_write_and_a_writer_at_work_beside_it():
    assay(*GEN, *OLD_OPS)
    before = files_in("out")
    with start(("gen", "--vectors", "-", "--out", "out"), stdin=subprocess.PIPE) as writer:
        writer.stdin.write(Path(rows()).read_text())
        writer.stdin.flush()
        while not list(Path("out").glob(".assay-partial/files/*")):
            assert writer.poll() is None
            time.sleep(0.01)
        assay("run", "--backend", "simd", "--vectors", "out")
        assert "another assay is writing" in assay(*GEN, status=2).stderr
        writer.kill()
    assay("run", "--backend", "simd", "--vectors", "out")
    assert files_in("out") == before


@pytest.mark.parametrize("arguments", [GEN, REPORT])
def test_a_closed_pipe(arguments):
    rows()
    reading, writing = os.pipe()
    os.close(reading)
    process = start(arguments, stdout=writing)
    os.close(writing)
    process.communicate()
    assert process.returncode in (2, -signal.SIGPIPE)
    if arguments == GEN:
        assay("run", "--backend", "simd", "--vectors", "out")
    else:
        assay("report", "out", "--out", "copy", status=1)


@pytest.mark.parametrize("arguments", [("eval", "rows.jsonl"), ("list", "faults"), REPORT])
def test_output_that_is_lost_is_an_error(arguments):
    rows()
    with Path("/dev/full").open("w") as full:
        process = start(arguments, stdout=full)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 2


def test_what_the_user_wrote_into_a_report_is_kept():
    rows()
    assay(*REPORT, status=1)
    for name in ("failures/1.jsonl", "failures/12.jsonl"):
        Path("out", name).write_text(f"my {name}")
    rows(2)
    assert assay(*REPORT, status=1).stderr.count("was edited, so it is kept as") == 2
    assay(*REPORT, status=1)
    assert {b"my failures/1.jsonl", b"my failures/12.jsonl"} <= set(files_in("out").values())


@pytest.mark.parametrize(("arguments", "name"), [(GEN, "tfl.sub.jsonl"), (REPORT, "report.json")])
def test_a_link_of_the_users_is_not_replaced(arguments, name):
    rows()
    Path("out").mkdir()
    Path("out", name).symlink_to("not mounted")
    assert "did not write" in assay(*arguments, status=2).stderr


def test_what_the_user_writes_after_a_kill_is_kept():
    assay(*GEN, *OLD_OPS)
    start((*GEN, *NEW_OPS), env=sabotage("kill 2")).communicate()
    for name in ("tfl.sub.jsonl", "tfl.mul.jsonl"):
        Path("out", name).write_text(f"my {name}")
    assay(*GEN, *NEW_OPS, status=2)
    assert {b"my tfl.sub.jsonl", b"my tfl.mul.jsonl"} <= set(files_in("out").values())


def test_a_killed_init_can_be_repeated():
    assay("init", "whole", "--op", "tfl.sub")
    start(("init", "out", "--op", "tfl.sub"), env=sabotage("kill 5")).communicate()
    assay("init", "out", "--op", "tfl.sub")
    assert files_in("out") == files_in("whole")


def test_gen_does_not_lose_its_own_input():
    assay(*GEN, *OLD_OPS)
    before = files_in("out")
    for more in (("out", "--op", "tfl.add"), ("out/tfl.add.jsonl", "--format", "c")):
        assert "would replace" in assay("gen", "--out", "out", "--vectors", *more, status=2).stderr
    assay("gen", "--out", "out", "--vectors", "out")
    assert files_in("out") == before


def test_a_report_that_lists_no_files_is_replaced_without_its_inventory():
    stored = ROOT / "conformance/tests/stored/0.1/run"
    shutil.copytree(stored, "out", ignore=shutil.ignore_patterns(".*"))
    assay("run", "--backend", "simd", "--vectors", rows(), "--report", "out")
    assert not list(Path("out/failures").iterdir())

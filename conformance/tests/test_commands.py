"""eval, explain, gen, check, list, and what they share with run."""

import hashlib
import json
import os
import pty
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import (
    ASSAY,
    SMOKE,
    assay,
    built_backend,
    read_lines,
    report_of,
    row_case,
    rows,
    write_lines,
)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_checked_in_vectors_are_what_gen_writes():
    assay("gen", "--suite", "tiny", "--out", "new smoke")
    written = contents("new smoke")
    assert written.keys() == contents(SMOKE).keys()
    assert [name for name, data in contents(SMOKE).items() if written[name] != data] == []
    assert sum(map(len, written.values())) < 80_000 * len(written)
    for entry in json.loads(written["manifest.json"])["files"]:
        assert entry["sha256"] == hashlib.sha256(written[entry["name"]]).hexdigest()


def test_eval_reproduces_stored_vectors_and_corrects_a_wrong_one():
    stored = (SMOKE / "tfl.sub.jsonl").read_text()
    assert assay("eval", "-", stdin=stored).stdout == stored
    wrong = {**row_case(1), "expected": {"reject": "no"}, "level": "invalid"}
    corrected = json.loads(assay("eval", "-", stdin=json.dumps(wrong)).stdout)
    assert (corrected["level"], corrected["expected"]["outputs"][0]["values"]) == ("core", [99])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "\n" + text.replace("\n", "\n \n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("tfl.sub", "TFL.Sub").replace("i32", "I32"),
        lambda text: "".join(
            json.dumps(json.loads(line), indent=2) + "\n" for line in text.splitlines()
        ),
    ],
)
def test_files_as_people_save_them(save):
    clean = Path(rows()).read_text()
    Path("saved file.jsonl").write_bytes(save(clean).encode())
    assert assay("eval", "saved file.jsonl").stdout == assay("eval", "-", stdin=clean).stdout


def test_bad_input_names_file_and_line():
    write_lines("bad.jsonl", [row_case(1), row_case(2), {**row_case(3), "op": "tfl.sbu"}])
    assert (
        "bad.jsonl:3: unknown op"
        in assay("run", "--backend", "simd", "--vectors", "bad.jsonl", status=2).stderr
    )
    write_lines("twice.jsonl", [row_case(1), row_case(1)])
    assert (
        'twice.jsonl:2: the id "row/1" is repeated; it is first at line 1'
        in assay("eval", "twice.jsonl", status=2).stderr
    )
    assert "absent.jsonl: cannot read" in assay("eval", "absent.jsonl", status=2).stderr


def test_a_folder_must_match_its_manifest():
    shutil.copytree(SMOKE, "copy")
    run = ("run", "--backend", "simd", "--vectors", "copy")
    write_lines("copy/mine.jsonl", [row_case(1)])
    assert "mine.jsonl is not in the folder's manifest" in assay(*run).stderr
    write_lines("copy/tfl.sub.jsonl", [row_case(1)])
    assert "SHA-256 does not match" in assay(*run, status=2).stderr
    write_lines("copy/manifest.json", [{"format_version": 2}])
    assert "format version 2 is newer" in assay(*run, status=2).stderr


def test_a_folder_that_a_checkout_gave_crlf_ends_still_matches():
    for path in Path(shutil.copytree(SMOKE, "copy")).iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert assay("eval", "copy").stdout == assay("eval", SMOKE).stdout
    assay("gen", "--suite", "tiny", "--out", "copy")


def test_list_names_what_a_run_would_judge_and_type_selects_it():
    run = ("run", "--backend", "simd", "--suite", "smoke")
    _, report = report_of(*run)
    judged = {(row["op"], row["type"]): row["passed"] for row in report["by_type"] if row["passed"]}
    assert assay(*run, "--list").stdout.splitlines() == [" ".join(key) for key in sorted(judged)]
    for chosen in (("--only", "tfl.sub i16"), ("--op", "tfl.sub", "--type", "I16")):
        for source in (run, (*run[:3], "--vectors", SMOKE)):
            assert report_of(*source, *chosen)[1]["summary"]["passed"] == judged["tfl.sub", "i16"]
    assert "takes none" in assay(*run, "--list", "--type", "map", status=2).stderr
    assert 'did you mean "i8"' in assay(*run, "--type", "int8", status=2).stderr


def test_gen_replaces_its_own_files_and_no_others():
    gen = ("gen", "--suite", "tiny", "--out", "out")
    assay(*gen)
    Path("out/notes.jsonl").write_text("mine")
    assay(*gen, "--op", "tfl.sub")
    assert set(contents("out")) == {"manifest.json", "notes.jsonl", "tfl.sub.jsonl"}
    Path("out/tfl.strided_slice.jsonl").write_text("mine too")
    before = contents("out")
    assert "did not write this file" in assay(*gen, status=2).stderr
    assay(*gen, "--filter", "nothing", status=2)
    assert contents("out") == before


def test_a_report_replaces_its_own_files_and_no_others():
    assay(
        "run",
        "--backend",
        built_backend("misbehaving", "unprepared"),
        "--vectors",
        rows(),
        "--report",
        "report",
        status=1,
    )
    Path("report/failures/99.jsonl").write_text("mine")
    report_of(
        "run",
        "--backend",
        built_backend("misbehaving", "reject"),
        "--vectors",
        write_lines("seven.jsonl", [row_case(7)]),
        status=1,
    )
    assert set(contents("report/failures")) == {"1.jsonl", "99.jsonl"}
    Path("report.json").write_text("mine")
    assert "did not write" in assay("run", "--backend", "simd", "--report", ".", status=2).stderr


def right_results(vectors):
    for case in read_lines(vectors):
        expected = case["expected"]
        yield {"id": case["id"], **(expected if "outputs" in expected else {"error": "no"})}


def test_check_passes_right_results_in_any_order():
    vectors = SMOKE / "tfl.sub.jsonl"
    results = write_lines("results.jsonl", reversed(list(right_results(vectors))))
    _, report = report_of("check", "--vectors", vectors, "--results", results, "--gate", "invalid")
    gating = [case for case in read_lines(vectors) if case["level"] != "disputed"]
    judged = [case for case in gating if "unspecified" not in case["expected"]]
    assert report["summary"]["passed"] == len(judged) > 300


def test_check_fails_each_kind_of_wrong_result():
    Path("golden.jsonl").write_text(assay("eval", rows(6)).stdout)
    results = list(right_results("golden.jsonl"))
    results[0]["outputs"][0]["values"][0] += 1
    results[1] = {"id": "row/2", "error": "no"}
    results[2] = {"id": "row/3", "unsupported": "no"}
    results[3]["outputs"][0]["type"] = "i64"
    del results[4]
    write_lines("results.jsonl", results)
    _, report = report_of(
        "check", "--vectors", "golden.jsonl", "--results", "results.jsonl", status=1
    )
    assert [failure["kind"] for failure in report["failures"]] == [
        "mismatch",
        "error",
        "declined",
        "mismatch",
        "missing",
    ]
    assert report["summary"]["passed"] == 1


def test_an_invalid_case_that_is_computed_fails_when_gated():
    case = row_case(2)
    case["inputs"][1] = row_case(3)["inputs"][1]
    write_lines("cases.jsonl", [case])
    write_lines("results.jsonl", [{"id": "row/2", "outputs": case["inputs"][:1]}])
    check = ("check", "--vectors", "cases.jsonl", "--results", "results.jsonl")
    assert "NOTHING CHECKED" in assay(*check, status=2).stdout
    assert "tfl.sub.C4" in assay(*check, "--gate", "invalid", status=1).stdout


def test_a_stored_lane_may_allow_several_values():
    case = {
        **row_case(1),
        "expected": {"outputs": [{"type": "i32", "shape": [1], "values": [[97, 98]]}]},
    }
    write_lines("wrong.jsonl", [case])
    assert (
        "expected 97 or 98, got 99"
        in assay(
            "run", "--backend", "simd", "--vectors", "wrong.jsonl", "--own-answers", status=1
        ).stdout
    )
    assert "differs from the reference" in assay("explain", "wrong.jsonl").stdout


def test_a_run_that_checks_nothing_fails():
    assert (
        "no case was selected"
        in assay("run", "--backend", "simd", "--filter", "none", status=2).stdout
    )
    text = assay(
        "run",
        "--backend",
        built_backend("misbehaving"),
        "--suite",
        "smoke",
        "--op",
        "tfl.strided_slice",
        status=2,
    ).stdout
    assert "declared: tfl.sub (i32) broadcast=0" in text


def test_require_notices_shrinking_coverage():
    report_of("run", "--backend", built_backend("misbehaving"), "--vectors", rows())
    pinned = ("--vectors", rows(), "--require", "report/require.jsonl")
    for reading in (pinned, ("--vectors", "report")):
        again = assay("run", "--backend", "simd", *reading, "--report", "report", status=2)
        assert "would replace this" in again.stderr
    assay("run", "--backend", built_backend("misbehaving"), *pinned)
    narrower = built_backend("misbehaving", "none", "'elements<=9'")
    assert (
        "tfl.sub i32: 9 cases judged, but 12 required"
        in assay("run", "--backend", narrower, *pinned, status=1).stdout
    )


@pytest.mark.parametrize("report", [(), ("--report", "my report")])
def test_printed_commands_work_for_any_id(report):
    write_lines(
        "odd name.jsonl", [row_case(7, "it's [a] $(case) *"), row_case(7, "it's a $(case) too")]
    )
    backend = built_backend("misbehaving", "unwritten")
    text = assay(
        "run", "--backend", backend, "--vectors", "odd name.jsonl", *report, status=1
    ).stdout
    replay, explain = (
        shlex.split(text.split(label)[1].splitlines()[0]) for label in ("replay:", "explain:")
    )
    assert "1 of 1 case failed" in assay(*replay[1:], status=1).stdout
    operands = "a = 0, b = 0" if report else "a = 104, b = 5"
    assert f"Element 4 at [4]: {operands}\n" in assay(*explain[1:]).stdout


def test_explain():
    text = assay("explain", "tfl.sub/i8/unit-ties/0").stdout
    assert "ties away from zero  <- a tie" in text
    assert text.partition("\nThe same element")[0].split()[-2:] == ["expected", "-1"]
    assert "source element" in assay("explain", "tfl.strided_slice/i8/ranks/3").stdout
    assert "Must be rejected: tfl.sub.C3" in assay("explain", "tfl.sub/f16/bad-type/0").stdout
    assert (
        "outside the result"
        in assay("explain", "tfl.sub/i8/unit-ties/0", "--element", 1, status=2).stderr
    )
    assert "no id of a suite" in assay("explain", "tfl.sub/i8/unit-ties/999", status=2).stderr


@pytest.mark.parametrize(
    ("what", "word"),
    [("ops", "broadcast"), ("suites", "smoke"), ("families", "all-pairs"), ("profiles", "tflite")],
)
def test_list(what, word):
    assert word in assay("list", what).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("run",),
        ("run", "--backend", "simd", "--suite", "smok"),
        ("run", "--backend", "simd", "--profile", "none"),
        ("run", "--backend", "simd", "--vectors", ""),
        ("gen", "--out", "out", "--format", "xml"),
    ],
)
def test_a_bad_command_line_is_status_2(arguments):
    assert assay(*arguments, status=2).stderr


def on_a_terminal(**environment):
    ours, theirs = pty.openpty()
    command = [ASSAY, "run", "--backend", "simd", "--suite", "smoke"]
    subprocess.run(
        command, stdout=theirs, stderr=theirs, env={"TERM": "xterm", **environment}, check=True
    )
    os.close(theirs)
    shown = b""
    while b"values" not in shown:
        shown += os.read(ours, 1 << 16)
    os.close(ours)
    return shown.decode()


def test_progress_and_colour_are_for_terminals():
    assert "\x1b[32mPASS" in on_a_terminal()
    plain = on_a_terminal(NO_COLOR="1")
    assert "\r[" in plain
    assert "\x1b[32m" not in plain
    piped = assay("run", "--backend", "simd", "--suite", "smoke")
    assert (piped.stderr, "\x1b" in piped.stdout) == ("", False)


def test_a_slip_of_the_pen_does_not_vanish_from_a_passing_run():
    no_scale = {"type": "i8", "shape": [], "values": [1]}
    cases = [
        {**row_case(1), "attr": {}, "comment": "fine"},
        {**row_case(2), "activation": "RELU"},
        {**row_case(3), "inputs": [row_case(3)["inputs"][0], no_scale]},
    ]
    run = ("run", "--backend", built_backend("misbehaving"))
    done = assay(*run, "--vectors", write_lines("slips.jsonl", cases))
    assert "invalid: 1 case not run" in done.stdout
    assert done.stderr.splitlines() == [
        'assay: slips.jsonl:1: the key "attr" is ignored; did you mean "attrs"?',
        'assay: slips.jsonl:2: the key "activation" is ignored; it belongs in "attrs"',
    ]

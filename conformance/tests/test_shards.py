"""Shards add up to the whole, and `assay report` takes nothing less."""

import json
import shutil
from pathlib import Path

import pytest
from harness import BUILD, assay, built_backend, read_lines, report_of, rows, write_lines

BACKEND = ("--backend", built_backend("uncatalogued", "ties-up-in-odd-lanes"))
RUN = ("run", *BACKEND, "--filter", "tfl.sub/i8/*ties/*", "--filter", "*/ui8/lengths/*")
FUZZ = ("fuzz", *BACKEND, "--cases", 3000, "--seed", 5)


def load(folder):
    return json.loads(Path(folder, "report.json").read_text())


def shards(command, count, status=1):
    for index in range(1, count + 1):
        assay(*command, "--shard", f"{index}/{count}", "--report", f"s{index}", status=status)
    return [f"s{index}" for index in range(count, 0, -1)]


@pytest.mark.parametrize("command", [RUN, FUZZ])
def test_shards_are_balanced_and_add_up(command):
    _, whole = report_of(*command, status=1)
    parts = shards(command, 3)
    sizes = [
        sum(load(part)["summary"][key] for key in ("passed", "failed", "unsupported"))
        for part in parts
    ]
    assert max(sizes) - min(sizes) <= (1 if command is RUN else 128)
    assay("report", *parts, "--out", "merged", status=1)
    for part in parts:
        shutil.rmtree(part)
    merged = load("merged")
    for key in ("summary", "suite_hash", "by_type", "apart", "why_unsupported", "shard", "verdict"):
        assert merged[key] == whole[key], key
    assert len(merged["groups"]) == 1
    for key in ("cause", "cases", "shared", "families"):
        assert [g[key] for g in merged["groups"]] == [g[key] for g in whole["groups"]], key
    assert merged["groups"][0]["state"]["wrong_pairs"] == whole["groups"][0]["state"]["wrong_pairs"]
    assert sorted(f["id"] for f in merged["failures"]) == sorted(f["id"] for f in whole["failures"])
    assert (
        merged["groups"][0]["smallest"]["operands"]
        == "a = 0 (scale 1), b = 1 (scale 1), output scale 2"
    )
    assert all(read_lines(Path("merged", f["file"])) == [f["case"]] for f in merged["failures"])
    example = Path("merged", merged["groups"][0]["smallest"]["file"])
    assert str(example) in merged["groups"][0]["smallest"]["replay"]
    assay("run", *BACKEND, "--vectors", example, status=1)


def refusal(*parts):
    message = assay("report", *parts, "--out", "merged", status=2).stderr
    assert not Path("merged/report.json").exists()
    return message


def test_a_missing_repeated_or_mismatched_shard_is_refused():
    run = ("run", "--backend", "simd", "--vectors", rows())
    shards(run, 3, status=0)
    assert "missing shard of simd: 2/3" in refusal("s1", "s3")
    assert "repeated shard 1/3" in refusal("s1", "s2", "s3", "s1")
    for flags, what in [
        (("--shard", "2/4"), "the number of shards"),
        (("--shard", "2/3", "--profile", "strict-nan"), "the profile"),
        (("--shard", "2/3", "--filter", "row/*"), "--filter"),
    ]:
        assay(*run, *flags, "--report", "other")
        assert f"mismatched shards: {what}" in refusal("s1", "other", "s3")
    assay("run", "--backend", "simd", "--vectors", rows(13), "--shard", "2/3", "--report", "other")
    assert "mismatched shards: the vectors' SHA-256" in refusal("s1", "other", "s3")
    assert "would replace" in assay("report", "s1", "s2", "s3", "--out", "s2", status=2).stderr
    Path("s2/report.json").write_text(Path("s2/report.json").read_text()[:300])
    assert "s2/report.json:1" in refusal("s1", "s2", "s3")


def test_shards_of_another_kernel_or_with_parts_cut_out_are_refused():
    for index, slip in [(1, "tail"), (2, "broadcast")]:
        Path("kernel").write_text(f"#!/bin/sh\nexec '{BUILD}/tests/uncatalogued' {slip}\n")
        Path("kernel").chmod(0o755)
        run = ("run", "--backend", "exec:./kernel", "--suite", "smoke", "--shard", f"{index}/2")
        assay(*run, "--report", f"s{index}", status=1)
    assert "the backend's binaries" in refusal("s1", "s2")
    whole = load("s1")
    for key in ("by_type", "groups", "failures"):
        Path("s1/report.json").write_text(json.dumps(whole | {key: []}))
        assert "do not add up" in refusal("s1", "s2")


def test_campaigns_of_other_seeds_do_not_merge():
    for index in (1, 2):
        flags = ("--cases", 200, "--seed", index, "--shard", f"{index}/2", "--report", f"s{index}")
        assay("fuzz", "--backend", "simd", *flags)
    assert 'the seed is "1" in s1, but "2" in s2' in refusal("s1", "s2")


@pytest.mark.parametrize(("least", "status"), [(12, 0), (13, 1)])
def test_required_coverage_is_held_against_the_whole(least, status):
    required = write_lines("require.jsonl", [{"op": "tfl.sub", "type": "i32", "cases": least}])
    parts = shards(("run", "--backend", "simd", "--vectors", rows(), "--require", required), 2, 0)
    assay("report", *parts, "--out", "merged", status=status)


def test_backends_stand_side_by_side():
    parts = shards(RUN, 2)
    assay("run", "--backend", "simd", "--vectors", rows(), "--report", "right")
    assay("report", "right", *parts, "--out", "both", status=1)
    verdicts = [load(Path("both", folder))["verdict"] for folder in load("both")["reports"]]
    assert verdicts == ["pass", "fail"]
    assert Path("both/junit.xml").read_text().count("<testsuite ") == 2

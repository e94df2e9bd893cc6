"""Wrong float kernels are caught and named, by the standard suite and by sweeps."""

import json
import shlex
from pathlib import Path

import pytest
from harness import ROOT, assay, built_backend, read_lines, report_of, write_lines

F16 = ("--filter", "arith.subf/f16/*")
PLANTED_BLOCK = f"arith.subf/f16/all-pairs/{0x3C55 >> 6}"
SWEEP = ("--suite", "exhaustive", "--filter", PLANTED_BLOCK)


def run(slip, *arguments, status):
    return report_of("run", "--backend", built_backend("floats", slip), *arguments, status=status)


def test_without_a_slip_the_kernels_pass():
    _, report = run("none", "--op", "arith.subf", "--op", "vector.extractelement", status=0)
    assert report["summary"]["passed"] > 600


@pytest.mark.parametrize(
    ("slip", "family", "match"),
    [
        ("ties-away", "arith.subf/f16/ties", "fault subf-ties-away"),
        ("no-sticky", "arith.subf/f16/ties", None),
        ("saturates", "arith.subf/f16/overflow", "fault subf-saturates"),
        ("zero-sign", "arith.subf/f16/zeros", "fault subf-loses-negative-zero"),
        ("flushes", "arith.subf/f16/subnormals", "profile flush-subnormals"),
        ("tail-flushes", "arith.subf/f16/lengths", "fault subf-tail-flushes"),
        ("signed-position", "vector.extractelement/f32/unsigned", None),
        ("unchecked-position", "vector.extractelement/f32/poison", None),
        ("quiets", "vector.extractelement/f32/special-values", "fault extract-quiets-nan"),
    ],
)
def test_slip_is_caught_by_its_family_and_no_false_cause_is_named(slip, family, match):
    text, _ = run(slip, "--filter", f"{family}/*", status=1)
    assert f"the same wrong output comes from {match}" in text if match else "matches" not in text


def test_flushing_is_exact_under_its_profile_and_nothing_else_is():
    run("flushes", *F16, "--profile", "flush-subnormals", status=0)
    run("tail-flushes", *F16, "--profile", "flush-subnormals", status=1)
    text, _ = run("none", *F16, "--profile", "Flush-Subnormals", status=1)
    assert "explain report/smallest/" in text
    assert ".jsonl --profile flush-subnormals" in text


def test_only_strict_nan_minds_a_payload():
    run("payload", *F16, status=0)
    run("payload", *F16, "--profile", "strict-nan", status=1)
    run("none", *F16, "--profile", "strict-nan", status=0)
    run("payload", *SWEEP[:3], "arith.subf/f16/all-pairs/0", "--profile", "strict-nan", status=1)


def test_an_unknown_profile_is_named():
    done = assay("eval", "-", "--profile", "strict-nan+flush-subnormal", status=2)
    assert 'did you mean "flush-subnormals"' in done.stderr


@pytest.mark.parametrize("backend", ["one-pair", "one-pair no-digest"])
def test_a_fault_in_one_pair_is_found_printed_and_replayed(backend):
    run(backend, *F16, status=0)
    text, report = run(backend, *SWEEP, status=1)
    assert "smallest: a = 1.0830078 (0x3c55), b = -0.0007572174 (0x9234)\n" in text
    assert report["failures"][0]["case"]["inputs"][1]["bits"] == ["0x9234"]
    replay = shlex.split(report["groups"][0]["smallest"]["replay"])
    assert "(0x9234)" in assay(*replay[1:], status=1).stdout


def test_without_a_report_the_commands_lead_to_the_same_lane():
    text = assay("run", "--backend", built_backend("floats", "one-pair"), *SWEEP, status=1).stdout
    replay, explain = (
        line.split("assay ", 1)[1] for line in text.splitlines() if " assay " in line
    )
    assert "(0x9234)" in assay(*shlex.split(replay), status=1).stdout
    assert "(0x3c55), b = -0.0007572174 (0x9234)" in assay(*shlex.split(explain)).stdout


def test_a_pair_that_fails_only_in_a_vector_keeps_its_neighbours():
    _, report = run("one-pair-in-body", *SWEEP, status=1)
    assert report["failures"][0]["case"]["inputs"][0]["shape"] == [64]


def test_a_fault_that_does_not_come_again_still_fails():
    text, _ = run("one-pair-once", *SWEEP, status=1)
    assert "wrong digest" in text
    assert "each row is right when it is sent as a case" in text


def test_a_crash_in_a_sweep_is_narrowed_to_its_row():
    _, report = run("one-pair-crashes", *SWEEP, status=1)
    assert report["failures"][0]["kind"] == "crash"
    assert set(report["failures"][0]["case"]["inputs"][0]["bits"]) == {"0x3c55"}


def test_digests_take_all_nans_for_one():
    text, _ = run("payload", *SWEEP[:3], "arith.subf/f16/all-pairs/49[5-6]", status=0)
    assert "8,388,608 values" in text


@pytest.mark.parametrize("type_name", ["f16", "bf16"])
def test_simd_is_right_on_all_pairs(type_name):
    selection = ("--suite", "exhaustive", "--filter", f"*/{type_name}/*")
    _, report = report_of("run", "--backend", "simd", *selection, "--jobs", 2)
    assert report["summary"]["lanes"] == 2**32


def test_mpfr_is_right_on_all_pairs_of_the_small_types_in_every_rounding():
    _, report = report_of("run", "--backend", "eigen", *SWEEP[:3], "*/f[468]E*")
    assert report["summary"]["passed"] == 55


def test_the_reference_recomputes_a_sample_of_the_checked_in_digests():
    assay("gen", "--out", "sweeps", *SWEEP[:3], "*/f[468]E*", "--filter", "*16/*/*96")
    stored = Path("sweeps/arith.subf.jsonl").read_text()
    assert assay("eval", "sweeps").stdout == stored
    listed = dict(map(str.split, (ROOT / "vectors/suite/digests.txt").read_text().splitlines()))
    assert len(listed) == 2 * 1024 + 55
    for case in read_lines("sweeps/arith.subf.jsonl"):
        assert listed[case["id"]] == case["expected"]["digest"]


def short_sweep(**changes):
    operand = {"type": "f16", "shape": [0], "bits": []}
    sweep = {"first": 0x3C559000, "count": 100_003}
    return {"id": "mine", "op": "arith.subf", "inputs": [operand] * 2, "sweep": sweep, **changes}


def test_a_sweep_may_start_and_end_anywhere():
    write_lines("mine.jsonl", [short_sweep()])
    assert run("none", "--vectors", "mine.jsonl", status=0)[1]["summary"]["lanes"] == 100_003
    run("one-pair", "--vectors", "mine.jsonl", status=1)


def test_a_wrong_stored_digest_is_refused_by_a_run_and_a_check():
    right = json.loads(assay("eval", write_lines("mine.jsonl", [short_sweep()])).stdout)
    write_lines("results.jsonl", [{"id": "mine", **right["expected"]}])
    assay("check", "--vectors", "mine.jsonl", "--results", "results.jsonl")
    write_lines("mine.jsonl", [short_sweep(expected={"digest": "0" * 16})])
    assay("check", "--vectors", "mine.jsonl", "--results", "results.jsonl", status=2)
    assay("run", "--backend", "simd", "--vectors", "mine.jsonl", status=2)
    run("none", "--vectors", "mine.jsonl", "--own-answers", status=1)


def scalar(type_name, bits="0x0", shape=()):
    return {"type": type_name, "shape": list(shape), "bits": [bits]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"inputs": [scalar("f4E2M1FN", "0x10")] * 2}, "at most 4 bits"),
        ({"inputs": [scalar("f8E5M3")] * 2}, 'unknown type "f8E5M3"; did you mean'),
        ({"attrs": {"fastmath": ["nan"]}}, 'did you mean "nnan"'),
        ({"attrs": {"rounding": "down"}}, 'did you mean "downward"'),
        ({"sweep": {"first": 0, "count": 1}}, "two inputs of shape [0]"),
        (short_sweep(sweep={"first": 2**32, "count": 1}), "pairs 0 to 4294967295"),
        ({"expected": {"digest": "0" * 16}}, 'a "sweep" just when'),
    ],
)
def test_bad_input_is_named_with_its_place(changes, message):
    write_lines("bad.jsonl", [{"op": "arith.subf", "inputs": [scalar("f16")] * 2, **changes}])
    error = assay("eval", "bad.jsonl", status=2).stderr
    assert "bad.jsonl:1: " in error
    assert message in error


@pytest.mark.parametrize(
    ("b", "rule"), [(scalar("bf16"), "C3"), (scalar("f16", shape=[1]), "C4"), (scalar("i16"), "C2")]
)
def test_mismatched_operands_are_rejected_by_rule(b, rule):
    case = json.dumps({"op": "arith.subf", "inputs": [scalar("f16"), b]})
    assert f'"reject":"arith.subf.{rule}: ' in assay("eval", "-", stdin=case).stdout

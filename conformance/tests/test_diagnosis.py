"""A group says what its cases share and which model gives them, and never names a false one."""

import json
import subprocess

import pytest
from harness import BUILD, ROOT, assay, built_backend, read_lines, report_of, write_lines

I8 = ("--filter", "tfl.sub/i8/*")


def only_group(backend, *selection):
    text, report = report_of("run", "--backend", backend, *selection, status=1)
    (group,) = (group for group in report["groups"] if "apart" not in group)
    return text, group


@pytest.mark.parametrize(
    ("slip", "shared"),
    [
        (
            "tail",
            {
                "needs output size not a multiple of 32",
                "only in tail elements, past the last multiple of 32",
                "always too low",
            },
        ),
        ("broadcast", {"needs a broadcast", "always too high"}),
        (
            "ties-up-in-odd-lanes",
            {"only at negative ties of the output's shift", "always too high"},
        ),
        ("a-is-100", {"always too high"}),
    ],
)
def test_an_uncatalogued_kernel_gets_true_clues_and_no_cause(slip, shared):
    _, group = only_group(built_backend("uncatalogued", slip), *I8)
    assert group["matches"] == []
    needs = {"needs " + condition["needs"] for condition in group["trigger"]["conditions"]}
    assert set(group["shared"]) | needs == shared


def test_a_fault_that_fits_every_failure_is_not_named_if_other_cases_contradict_it():
    _, report = report_of("run", "--backend", "fault:sub-shift-ties-up", *I8, status=1)
    cases = [failure["case"] for failure in report["failures"] if "case" in failure]
    with_offset = [case for case in cases if case["outputs"][0]["zero_point"] != 0][:50]
    vectors = ("--vectors", write_lines("ties.jsonl", with_offset))
    _, real = only_group("fault:sub-shift-ties-up", *vectors)
    assert [match.split()[1] for match in real["matches"]] == ["sub-shift-ties-up"]
    _, lookalike = only_group(built_backend("uncatalogued", "ties-up-with-output-offset"), *vectors)
    assert lookalike["cases"] == real["cases"] == 50
    assert lookalike["matches"] == []


def test_a_trait_that_every_case_of_the_run_has_is_no_clue():
    _, group = only_group(built_backend("uncatalogued", "a-is-100"), "--filter", "*/i8/broadcast*")
    assert not any("broadcast" in phrase for phrase in group["shared"])


def test_explain_shows_where_the_model_parts_from_the_reference():
    text, group = only_group(built_backend("miscomputing", "single-rounding"), *I8)
    assert "the same wrong output comes from profile single-rounding (" in text
    assert not [match for match in group["matches"] if "tflm" in match or "xnnpack" in match]
    explained = assay(*group["smallest"]["explain"].split()[1:]).stdout
    assert "\n  w             0, not -1  <- first difference\n" in explained
    agreeing = assay("explain", "report/smallest/1.jsonl", "--against", "flush-subnormals").stdout
    assert agreeing.endswith("They agree on this element.\n")
    done = assay("explain", "report/smallest/1.jsonl", "--against", "slice-swapped-masks", status=2)
    assert "unknown profile or fault of tfl.sub" in done.stderr


def test_check_names_a_model_too():
    flushed = ("--filter", "arith.subf/f16/subnormals/*")
    assay("gen", "--out", "golden", *flushed)
    assay("gen", "--out", "other", *flushed, "--profile", "flush-subnormals")
    answers = [
        {"id": case["id"], "outputs": case["expected"]["outputs"]}
        for case in read_lines("other/arith.subf.jsonl")
    ]
    results = write_lines("results.jsonl", answers)
    done = assay("check", "--vectors", "golden", "--results", results, status=1)
    assert "the same wrong output comes from profile flush-subnormals" in done.stdout


def test_run_shrinks_each_group_and_the_result_replays():
    large = ("--filter", "tfl.sub/i8/all-pairs/*")
    _, group = only_group(built_backend("miscomputing", "one-pair"), *large)
    assert group["smallest"]["operands"] == "a = -77 (scale 1), b = 101 (scale 1), output scale 2"
    (case,) = read_lines("report/smallest/1.jsonl")
    assert case["inputs"][0]["shape"] == [1]
    backend = built_backend("miscomputing", "one-pair")
    assay("run", "--backend", backend, "--vectors", "report/smallest/1.jsonl", status=1)
    _, whole = only_group(backend, *large, "--no-shrink")
    assert whole["smallest"]["size"] == 3 * 65536


def test_a_fault_as_a_known_failure_hides_no_other():
    only_group("fault:sub-single-rounding", *I8)
    entry = {"reason": "rounds once", "op": "tfl.sub", "kind": "mismatch"}
    entry |= {"fault": "sub-single-rounding", "witness": read_lines("report/smallest/1.jsonl")[0]}
    known = ("--known", write_lines("known.jsonl", [entry]))
    assay("run", "--backend", built_backend("miscomputing", "single-rounding"), *I8, *known)
    run = ("run", "--backend", built_backend("uncatalogued", "tail", "ties-up-in-odd-lanes"))
    assay(*run, *I8, *known, status=1)


def test_the_rapidcheck_property_passes_and_fails_with_a_shrunk_case():
    source = (ROOT / "conformance/examples/my_sub.c").read_text()

    def outcome_with(kernel):
        include = f"-I{ROOT}/conformance/kit/include"
        compile_it = ["cc", "-xc", "-", include, f"-L{BUILD}/lib", "-lassay_kit", "-o", "my_sub"]
        subprocess.run(compile_it, input=kernel, text=True, check=True)
        return subprocess.run(
            BUILD / "tests/property_example",
            env={"RC_PARAMS": "seed=1 max_success=500"},
            capture_output=True,
            text=True,
            check=False,
        )

    assert outcome_with(source).returncode == 0
    failed = outcome_with(source.replace("high < 0 ?", "0 ?"))
    assert failed.returncode == 1
    assert (
        "wrong values: a = 0 (scale 1), b = 1 (scale 1), output scale 2; expected -1, got 0"
        in failed.stdout
    )
    line = next(line for line in failed.stdout.splitlines() if line.startswith('{"id"'))
    assert json.loads(line)["inputs"][0]["shape"] == [1]
    assay("run", "--backend", "exec:./my_sub", "--vectors", "-", stdin=line, status=1)

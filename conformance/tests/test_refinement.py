"""The right side must have a value wherever the left has one, and --pairs reads every line."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import assay, report_of, write_lines

PADDED = "(d0)[s0] -> ((d0 * s0 + s0 * s0) floordiv s0)"
PLAIN = "(d0)[s0] -> (d0 + s0)"
GOOD = json.dumps({"id": "good", "lhs": PADDED, "rhs": PLAIN})


@pytest.mark.parametrize(
    "lhs",
    [
        "(i)[n] -> (i floordiv -2)",
        "(i)[n] -> ((i mod 0) * 0)",
        "(i)[n] -> (i mod n + i mod -n)",
        "(i)[n] -> (i ceildiv (n mod 4 - 3))",
        "(i)[n] -> (i floordiv -(n * n))",
        "(i)[n] : (i mod (n - n) == 0)",
    ],
)
def test_a_left_side_without_values_proves_nothing(lhs):
    for rhs in (lhs, "(i)[n] -> (i * 1000)" if "->" in lhs else "(i)[n] : (i >= 0)"):
        assert "lhs never has a value" in assay("prove", lhs, rhs, status=3).stdout
    answer = json.loads(assay("prove", lhs, lhs, "--json", "--certify", status=3).stdout)
    assert (answer["verdict"], answer["vacuous"], answer["certified"]) == ("unknown", True, False)
    assay("prove", "--pairs", write_lines("pairs.jsonl", [{"lhs": lhs, "rhs": lhs}]), status=3)


def test_a_flattening_of_a_map_without_values_is_not_proved():
    assert "unknown" in assay("flatten", "(i)[n] -> (i mod n + i mod -n)", status=3).stdout


def test_a_counterexample_names_the_division_without_a_value():
    assert "Z3 checked every step" in assay("prove", PADDED, PLAIN, "--certify").stdout
    assert "rhs has no value, as the divisor of" in assay("prove", PLAIN, PADDED, status=1).stdout
    answer = json.loads(assay("prove", PLAIN, PADDED, "--json", status=1).stdout)
    [d0], [s0] = answer["witness"]["dims"], answer["witness"]["symbols"]
    assert s0 <= 0
    assert (answer["lhs"], answer["rhs"]) == ([d0 + s0], None)
    assert answer["undefined"] == {"division": "(d0 * s0 + s0 * s0) floordiv s0", "divisor": s0}


@pytest.mark.parametrize(
    ("lhs", "rhs", "status"),
    [
        ("(i)[n] -> (i + 0 mod (n - 3))", "(i)[n] -> (i + 0 mod n)", 0),
        ("(i)[n] -> (i + 0 mod n)", "(i)[n] -> (i + 0 mod (n - 3))", 1),
        ("(i)[n] : (i >= 0)", "(i)[n] : (i + 0 mod n >= 0)", 1),
        ("(i) -> (i floordiv -2)", "(i) -> (i * 1000)", 3),
    ],
)
def test_another_solver_accepts_the_queries_of_a_proof_and_no_others(lhs, rhs, status):
    assay("prove", lhs, rhs, "--smt", "queries", status=status)
    answers = {
        query.stem: subprocess.check_output(["cvc5", query], text=True, timeout=120).strip()
        for query in Path("queries").glob("*.smt2")
    }
    [whole] = (answer for name, answer in answers.items() if name.endswith("whole"))
    assert whole == ("unsat" if status == 0 else "sat")
    assert status != 0 or set(answers.values()) == {"unsat"}


def check(op, given, answer):
    cases = write_lines("cases.jsonl", [{"id": "a", "op": op, "attrs": {"map": given}}])
    results = write_lines("results.jsonl", [{"id": "a", **answer}])
    return ("check", "--vectors", cases, "--results", results)


@pytest.mark.parametrize(
    ("op", "given", "answer"),
    [
        ("affine.simplify", PLAIN, {"map": PADDED}),
        ("affine.simplify", "(i)[n] : (i >= 0)", {"map": "(i)[n] : (i >= 0, i mod n >= 0)"}),
        ("affine.flatten", PLAIN, {"map": PADDED, "rows": [[0, 0, 1, 0]]}),
        ("affine.flatten", PLAIN, {"map": PADDED, "rows": [[1, 1, 0, 0]]}),
    ],
)
def test_an_answer_that_loses_values_fails(op, given, answer):
    text, report = report_of(*check(op, given, answer), status=1)
    assert report["failures"][0]["cause"] == "undefined where its input has values"
    assert "the divisor of" in text


def test_an_answer_that_gains_values_passes():
    assay(*check("affine.simplify", PADDED, {"map": PLAIN}))


def test_a_case_without_values_is_never_a_pass():
    given = "(i)[n] -> (i mod n + i mod -n)"
    run = ("run", "--backend", "mlir:simplify", "--vectors", "cases.jsonl")
    for command in (check("affine.simplify", given, {"map": given}), run):
        assert "PASS" not in assay(*command, status=2).stdout


BAD_LINES = [
    '{"lhs": "(i) -> (i)", "rhs": "(i, j) -> (i)"}',
    '{"lhs": "(i) -> (i)", "rhs": "(i) : (i >= 0)"}',
    '{"lhs": "(i) -> (i / 2)", "rhs": "(i) -> (i)"}',
    '{"lhs": "(i) -> (i)"}',
    '{"id": 7, "lhs": "(i) -> (i)", "rhs": "(i) -> (i)"}',
    '{"lhs": "(i) -> (i)", "rhs":',
    '{"lhs": "(i) -> (i)", "rhs": "(i) -',
    '{"lhs": "(i) -> (i)",, }',
    "not JSON",
    "[1, 2]",
]


@pytest.mark.parametrize("bad", BAD_LINES)
def test_pairs_go_on_after_a_bad_line(bad):
    Path("pairs.jsonl").write_text(f"{GOOD}\n\n{bad}\n{GOOD}")
    done = assay("prove", "--pairs", "pairs.jsonl", "--json", status=2)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["verdict"] for answer in answers] == ["proved", "error", "proved"]
    assert answers[1]["error"].startswith("pairs.jsonl:3: ")
    assert "assay: pairs.jsonl:3: " in done.stderr
    assert "1 of 3 pairs could not be compared" in done.stderr


def test_pairs_may_be_spread_over_lines_and_come_from_a_pipe():
    spread = json.dumps({"id": 'a "}{', "lhs": PLAIN, "rhs": PADDED}, indent=1)
    done = assay("prove", "--pairs", "-", stdin=f"{{\n{spread}\r\n{GOOD} {GOOD}\n", status=2)
    words = [line.split(": ")[1].split()[0] for line in done.stdout.splitlines()]
    assert words == ["not", "refuted", "proved", "proved"]
    assert "<stdin>:1: " in done.stderr

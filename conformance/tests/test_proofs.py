"""flatten and prove."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, assay, read_lines, write_lines

PAIRS = ROOT / "vectors/recorded/affine/open-pairs.jsonl"


def test_pairs_are_decided_rightly_with_witnesses():
    lines = assay("prove", "--pairs", PAIRS, "--json", status=1).stdout.splitlines()
    for pair, answer in zip(read_lines(PAIRS), map(json.loads, lines), strict=True):
        assert answer["id"] == pair["id"]
        # The recording says only whether the two agree where both have a value.
        refines = pair["equivalent"] and "undefined" not in answer
        assert answer["verdict"] == ("proved" if refines else "refuted")
        assert refines or answer["lhs"] != answer["rhs"]


def test_exit_status_is_the_verdict():
    hard = ("(i)[n] -> (i * n floordiv 5 floordiv n)", "(i)[n] -> (i floordiv 5)")
    assert "Z3 checked every step" in assay("prove", *hard, "--certify").stdout
    assert "unknown" in assay("prove", *hard, "--budget", 1, status=3).stdout
    assert "cannot be compared" in assay("prove", "(i) -> (i)", "(i) : (i >= 0)", status=2).stderr
    assert (
        "overflows int64"
        in assay("flatten", "(i) -> (i * 4294967296 * 4294967296)", status=2).stderr
    )
    Path("empty.jsonl").touch()
    assert "no pairs" in assay("prove", "--pairs", "empty.jsonl", status=2).stderr


def test_a_syntax_error_names_its_file_and_place():
    Path("my map.mlir").write_text("// tile\n#map = affine_map<(i) -> (i / 4)>\n")
    assert "my map.mlir:2:29: " in assay("flatten", "my map.mlir", status=2).stderr
    write_lines(
        "pairs.jsonl",
        [{"lhs": "() -> (1)", "rhs": "() -> (1)"}, {"lhs": "() -> (1)", "rhs": "() -> (k)"}],
    )
    assert "pairs.jsonl:2: rhs:1:8: " in assay("prove", "--pairs", "pairs.jsonl", status=2).stderr


def test_a_map_past_the_limits_is_refused_with_its_place():
    deep = {"op": "affine.simplify", "attrs": {"map": "() -> " + "(" * 100000}}
    assert re.search(
        "deep.jsonl:1: .*limit of depth",
        assay("eval", write_lines("deep.jsonl", [deep]), status=2).stderr,
    )


def test_flatten_as_json():
    flat = json.loads(
        assay("flatten", "--json", "(d0, d1)[s0] -> (d0 mod 4 + d1 ceildiv 3, d0 * s0)").stdout
    )
    assert flat["rows"] == [[1, 0, 0, -4, 1, 0, 0], [0, 0, 0, 0, 0, 1, 0]]
    assert flat["defs"][1:] == [{"dividend": [0, 1, 0, 0, 2], "divisor": 3}, None]
    assert flat["verdict"] == "proved"


def test_apply_leaves_undefined_lanes_free():
    points = {"type": "index", "shape": [2, 2], "values": [-7, 2, 1, 0]}
    case = {
        "op": "affine.apply",
        "attrs": {"map": "(i)[n] -> (i floordiv n, i + 1)"},
        "inputs": [points],
    }
    expected = json.loads(assay("eval", "-", stdin=json.dumps(case)).stdout)["expected"]
    assert expected["outputs"][0]["values"] == [-4, -6, "any", 2]


@pytest.mark.parametrize(
    ("arguments", "status", "answers"),
    [
        (
            ("prove", "(i) -> (i floordiv 6 * 6 + i floordiv 3 mod 2 * 3 + i mod 3)", "(i) -> (i)"),
            0,
            {"unsat"},
        ),
        (("prove", "(i) -> (i floordiv 2 * 2)", "(i) -> (i)"), 1, {"sat"}),
        (
            ("flatten", "(i, j)[n] -> (i mod 4 + (2 * j + 4) ceildiv 6, (i + n) floordiv n)"),
            0,
            {"unsat"},
        ),
    ],
)
def test_cvc5_agrees_with_every_exported_query(arguments, status, answers):
    assay(*arguments, "--smt", "queries", status=status)
    seen = set()
    for query in Path("queries").iterdir():
        answer = subprocess.check_output(["cvc5", query], text=True, timeout=120).strip()
        assert f"(set-info :status {answer})" in query.read_text()
        seen.add(answer)
    assert seen == answers

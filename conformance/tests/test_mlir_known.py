"""An entry for MLIR excuses the answer that its fault gives, and no other.

test_mlir.py and test_fuzz.py run the lists of MLIR 22 against it.
"""

import pytest
from harness import ROOT, assay, read_lines, report_of, write_lines

KNOWN = ROOT / "conformance/known"
RELEASED = ROOT / "conformance/tests/stored/0.1/known-predicates.jsonl"

# For each witness: what MLIR gives, the same in other words, and other wrong answers.
ANSWERS = {
    "W1": ("(d0 mod 2)", "(d0 - (d0 floordiv 2) * 2)", "(d0 mod 3)", "(d0)", "(d0 floordiv 0)"),
    "W3": ("(2)", "(d0 - d0 + 2)", "(0)", "(3)"),
    "W4": ("(0)", "(d0 * 0)", "(1)", "(d0)", "(d0 floordiv 1000000007 + d0 ceildiv 1000000007)"),
    "W5": ("(d0 * s0 * 4)", "(s0 * 2 * d0 * 2)", "((d0 floordiv s0) * 4)", "(d0 * s0 * 2)"),
    "W7": ("(0)", "(s0 - s0)", "(1)", "(2)"),
    "W8": ("(0)", "(s0 - s0)", "(1)", "(s0)", "(0 mod (s0 - 1))"),
    "W9": ("(2)", "(1 + 1)", "(1)", "(3)", "(2 + s0 floordiv 1000000007)"),
    "W10": ("(0 == 0)", "()", "(1 == 0)", "(d0 == 0)", "(d0 + 1000000007 >= 0)"),
    "W11": ("(1)", "(s1 - s1 + 1)", "(0)", "(s1)"),
}


def entries_that_predict_a_map():
    for path in (*sorted(KNOWN.glob("mlir-*-simplify.jsonl")), RELEASED):
        for entry in read_lines(path):
            if entry["kind"] == "mismatch":
                yield pytest.param(entry, id=f"{path.stem}-{entry['predicate']}")


def excused(entry, answers):
    """For each answer to the entry's witness, whether the entry excuses it. None may be right."""
    names = [f"answer/{number}" for number in range(len(answers))]
    cases = [{**entry["witness"], "id": name} for name in names]
    results = [{"id": name, **answer} for name, answer in zip(names, answers, strict=True)]
    _, report = report_of(
        *("check", "--vectors", write_lines("cases.jsonl", cases)),
        *("--results", write_lines("results.jsonl", results)),
        *("--known", write_lines("known.jsonl", [entry])),
        status=1,
    )
    assert report["summary"]["passed"] == 0
    failed = {failure["id"] for failure in report["failures"]}
    return [name not in failed for name in names]


@pytest.mark.parametrize("entry", entries_that_predict_a_map())
def test_an_entry_excuses_only_the_map_that_its_fault_gives(entry):
    given = entry["witness"]["attrs"]["map"]
    arrow = " -> " if " -> " in given else " : "
    space = given.split(arrow)[0] + arrow
    maps = [space + results for results in ANSWERS[entry["predicate"]]]
    answers = [{"map": text} for text in (*maps, "rubbish", "(a, b, c) -> (0)")]
    assert excused(entry, answers) == [True, True] + [False] * (len(answers) - 2)


def test_an_entry_excuses_only_the_rows_and_values_that_its_fault_gives():
    flatten, apply = read_lines(KNOWN / "mlir-22-flatten.jsonl")
    rows = ([[1, -2, 0], [2, 1, 0]], [[1, -2, 1], [2, 1, 0]], [[1, -2, 0], [3, 1, 0]])
    answers = [{"map": "(d0) -> (d0 floordiv 2)", "rows": one} for one in rows]
    assert excused(flatten, answers) == [True, False, False]
    values = ([1], [2], [-1], [1, 1])
    answers = [{"outputs": [{"type": "index", "shape": [len(v)], "values": v}]} for v in values]
    assert excused(apply, answers) == [True, False, False, False]


def test_a_fault_in_one_result_excuses_nothing_in_another():
    entry = next(e for e in read_lines(RELEASED) if e["predicate"] == "W4")
    entry["witness"]["attrs"]["map"] = "(d0)[s0] -> ((d0 - d0 mod s0) floordiv s0 + d0, d0 + 1)"
    results = ("(d0, d0 + 1)", "(d0, d0)", "(0, d0 + 1)")
    answers = [{"map": f"(d0)[s0] -> {one}"} for one in results]
    assert excused(entry, answers) == [True, False, False]


def test_the_crash_excuses_no_answer_whatever_its_kind():
    entry = next(e for e in read_lines(RELEASED) if e["predicate"] == "C1")
    answers = [{"map": "()[s0] -> (7)"}]
    assert excused({**entry, "kind": ["crash", "mismatch"]}, answers) == [False]


def test_its_list_excuses_mlir_19():
    backend = ("--backend", "mlir:simplify", "--mlir-build", "/usr/lib/llvm-19")
    known = KNOWN / "mlir-19-simplify.jsonl"
    text = assay("run", *backend, "--known", known, "--op", "affine.simplify").stdout
    assert all(entry["reason"] in text for entry in read_lines(known))
    assay("fuzz", *backend, "--known", known, "--seed", 2, "--cases", 200)

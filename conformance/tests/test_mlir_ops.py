"""MLIR's folder and its lowering to LLVM are the second opinions on the ops of its functions."""

import json
import re

import pytest
from harness import ROOT, SLOW_SUITE, assay, report_of

LISTED = re.findall(
    r"^(\S+) .*\n  attributes +properties$", assay("list", "ops").stdout, re.MULTILINE
)
NOT_LOWERED = {"arith.scaling_extf", "arith.scaling_truncf"}


def judged_ops(backend):
    known = ROOT / f"conformance/known/mlir-22-{backend}.jsonl"
    selection = [flag for op in LISTED if op not in NOT_LOWERED for flag in ("--op", op)]
    command = ("run", "--backend", f"mlir:{backend}", "--known", known)
    # Few pairs of float types are both lowered, so a sample of truncf would have none.
    sample = () if SLOW_SUITE == "standard" else ("--filter", "*/0", "--filter", "arith.truncf/*")
    _, report = report_of(*command, *sample, *selection, "--gate", "invalid")
    return {row["op"] for row in report["by_type"] if row["passed"] > 0}


@pytest.mark.parametrize("backend", ["fold", "jit"])
def test_mlir_agrees_but_for_its_known_bugs(backend):
    assert len(LISTED) > 90
    assert judged_ops(backend) == set(LISTED) - NOT_LOWERED


def test_poison_leaves_an_element_free_and_a_division_by_zero_the_case():
    def expected(op, properties, a, b):
        inputs = [{"type": "i8", "shape": [2], "values": values} for values in (a, b)]
        case = {"op": op, "attrs": {"properties": properties}, "inputs": inputs}
        return json.loads(assay("eval", "-", stdin=json.dumps(case)).stdout)["expected"]

    flagged = expected("arith.addi", "overflowFlags = #arith.overflow<nsw>", [1, 127], [2, 1])
    assert flagged["outputs"][0]["values"] == [3, "any"]
    assert expected("arith.addi", "", [1, 127], [2, 1])["outputs"][0]["values"] == [3, -128]
    assert "divides by zero" in expected("arith.divsi", "", [1, 1], [1, 0])["unspecified"]
    assert "no property `nneg`" in expected("arith.addi", "nneg", [1, 1], [1, 1])["reject"]

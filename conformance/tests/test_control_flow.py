"""IF and WHILE in whole models."""

from pathlib import Path

import pytest
from harness import assay, report_of
from model_files import ADD, BOOL, IF, LESS, SUB, WHILE, Model, scalar, vector, write_npy

OPTIONS = {ADD: 11, SUB: 28, LESS: 41, IF: 92, WHILE: 93}
EVAL = ("eval", "--model", "m.tflite", "--out", "out")
SCALE = [0.5]


def with_a_constant(m, code, x, value):
    y = m.tensor([1], kind=BOOL) if code == LESS else m.tensor([1], SCALE)
    return m.layer(code, [x, m.tensor([1], SCALE, data=[value])], y, OPTIONS[code], {})


def add_subgraph(m, code, value):
    """It combines its input with a constant. Returns its number."""
    own = Model()
    own.kinds, own.buffers = m.kinds, m.buffers
    y = with_a_constant(own, code, own.input([1], SCALE), value)
    ends = {1: vector("i", own.inputs), 2: vector("i", [y])}
    m.further_subgraphs.append({0: own.tensors, 3: own.operators} | ends)
    return len(m.further_subgraphs)


def call(m, code, inputs, first, second):
    options = {0: scalar("i", first), 1: scalar("i", second)}
    m.outputs = [m.layer(code, inputs, m.tensor([1], SCALE), OPTIONS[code], options)]
    return m.write()


def branching(otherwise=None):
    """x + 3 if x < 0, else x - 5."""
    m = Model()
    x = m.input([1], SCALE)
    branches = add_subgraph(m, ADD, 3), add_subgraph(m, SUB, 5)
    return call(m, IF, [with_a_constant(m, LESS, x, 0), x], branches[0], otherwise or branches[1])


def looping(step=7):
    """It adds the step while x < 20."""
    m = Model()
    x = m.input([1], SCALE)
    return call(m, WHILE, [x], add_subgraph(m, LESS, 20), add_subgraph(m, ADD, step))


def results(*values):
    flags = [word for x in values for word in ("--input", write_npy(f"{x}.npy", [1], [x]))]
    assay(*EVAL, *flags)
    return [Path(f"out/output-{n}-0.npy").read_bytes()[-1] for n in range(len(values))]


def test_if_takes_one_branch_in_each_pass():
    branching()
    assert results(-1, 9, -2) == [2, 4, 1]


def test_while_runs_its_body_until_the_condition_fails():
    looping()
    assert results(0, 19, 20, -100) == [21, 26, 20, 26]


def test_a_loop_that_never_ends_is_refused():
    looping(step=0)
    done = assay(*EVAL, "--input", write_npy("x.npy", [1], [0]), status=2)
    assert "past the limit of" in done.stderr


def test_a_missing_subgraph_is_named():
    branching(otherwise=9)
    done = assay(*EVAL, "--input", write_npy("x.npy", [1], [1]), status=2)
    assert "subgraph 9" in done.stderr


@pytest.mark.parametrize("model", [branching, looping])
@pytest.mark.parametrize(("backend", "profile"), [("litert:reference", "litert"), ("tflm", "tflm")])
def test_the_runtimes_agree(backend, profile, model):
    _, report = report_of("run", "--backend", backend, "--profile", profile, "--model", model())
    assert [row["passed"] > 0 for row in report["by_type"] if row["op"] == "tfl.model"] == [True]

"""What was asked for and not checked is never a pass."""

import json
from pathlib import Path

import pytest
from harness import assay, report_of, row_case, rows, write_lines
from lxml import etree
from model_files import F32, FULLY_CONNECTED, I32, POW, QUANTIZE, SOFTMAX, SUB, Model, scalar

SIMD = ("--backend", "simd")
SMOKE = ("--suite", "smoke")
# It has no other op than SUB.
WRONG = ("--backend", "fault:sub-swapped-operands")
IDLE = [
    ("--op", "tfl.sub", "--op", "affine.simplify"),
    ("--op", "tfl.sub", "--type", "i8", "--type", "f64"),
    ("--filter", "tfl.sub/i8/*", "--filter", "tfl.sub/i9/*"),
    ("--filter", "tfl.sub/i8/*", "--filter", "tfl.add/*/bad-*"),
]


@pytest.mark.parametrize("flags", IDLE)
def test_one_selector_of_several_that_judges_nothing(flags):
    term = " ".join(flags[-2:])
    text, report = report_of("run", *SIMD, *SMOKE, *flags, status=2)
    assert text.splitlines()[-1] == f"NOTHING CHECKED: no case was judged for {term}"
    assert (report["verdict"], report["idle"]) == ("nothing checked", [term])
    assert etree.parse("report/junit.xml").find(".//error").text.endswith(term)
    assay("report", "report", "--out", "copy", status=2)
    assert term in assay("run", *SIMD, *SMOKE, *flags, "--list", status=2).stderr
    assay("run", *SIMD, *SMOKE, *flags[:-2])


def test_so_it_is_for_every_command():
    flags = ("--vectors", rows(), "--op", "tfl.sub", "--op", "tfl.add")
    assert "--op tfl.add" in assay("gen", "--out", "out", *flags, status=2).stderr
    assert "--op tfl.add" in assay("score", *flags, status=2).stderr
    assay("compare", *SIMD, "--out", "side", *flags, status=2)
    right = [json.loads(line) for line in assay("eval", rows()).stdout.splitlines()]
    results = write_lines("results", [{"id": one["id"]} | one["expected"] for one in right])
    assay("check", "--results", results, *flags, status=2)
    assay("check", "--results", results, *flags[:-2])
    assay("fuzz", *SIMD, "--cases", 50, *IDLE[0], status=2)


def test_a_failure_outranks_it():
    text = assay("run", *WRONG, *SMOKE, "--op", "tfl.sub", "--op", "tfl.add", status=1).stdout
    assert "No case was judged for --op tfl.add." in text


@pytest.mark.parametrize(("last", "status"), [("row/2", 0), ("row/99", 2)])
def test_selectors_are_held_against_all_shards_together(last, status):
    flags = ("--vectors", rows(), "--filter", "row/1*", "--filter", "row/3", "--filter", last)
    for index in (1, 2):
        assay("run", *SIMD, *flags, "--shard", f"{index}/2", "--report", index)
    assay("report", 1, 2, "--out", "whole", status=status)


@pytest.mark.parametrize("excuse", [("--baseline", "report"), ("--known", "report/known.jsonl")])
def test_a_run_in_which_no_case_passed(excuse):
    run = ("run", *WRONG, "--vectors", write_lines("one.jsonl", [row_case(2)]))
    report_of(*run, status=1)
    assert "no case passed" in assay(*run, *excuse, status=2).stdout


def model(*codes, in_i32=False):
    """A SUB, and then a layer for each code."""
    m = Model()
    x = m.input([4], [1])
    m.layer(SUB, [x, m.tensor([4], [1], data=range(4))], m.tensor([4], [1]))
    for code in codes:
        own = m.input([1, 4], [0.25], kind=I32) if in_i32 else m.input([1, 4], [0.25])
        y = m.tensor([1, 4], [2**-15], kind=I32) if in_i32 else m.tensor([1, 4], [1 / 256], -128)
        m.layer(code, [own], y, 9, {0: scalar("f", 1)})
    return m


@pytest.mark.parametrize("command", [("run",), ("fuzz", "--cases", 20)])
@pytest.mark.parametrize("m", [model(POW), model(SOFTMAX, in_i32=True)])
def test_a_layer_that_assay_cannot_test_makes_it_partial(command, m):
    text, report = report_of(*command, *SIMD, "--model", m.write(), status=3)
    assert text.splitlines()[-1].startswith("PARTIAL: assay cannot test 1 of 2 layers;")
    assert report["verdict"] == "partial"
    assert etree.parse("report/junit.xml").find(".//error").get("type") == "partial"
    assert Path("report/summary.md").read_text().startswith("# assay: partial")
    assay("report", "report", "--out", "copy", status=3)
    assay(*command, *WRONG, "--model", "m.tflite", status=1)


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (("--op", "tfl.sub"), 0),
        (("--type", "i8"), 0),
        (("--filter", "*/layer-0/*"), 0),
        (("--filter", "*/layer-*"), 3),
        (("--filter", "*/layer-1/*"), 2),
    ],
)
def test_only_a_selected_layer_counts(flags, status):
    assay("run", *SIMD, "--model", model(SOFTMAX, in_i32=True).write(), *flags, status=status)


def test_a_layer_that_the_backend_does_not_declare_is_a_count():
    rarely_wrong = ("--backend", "fault:sub-left-shift-20")
    done = assay("run", *rarely_wrong, "--model", model(SOFTMAX).write())
    assert "1 of 2 layers not judged" in done.stdout


def test_a_further_subgraph_makes_it_partial():
    m = model()
    m.further_subgraphs.append({})
    assert "1 further subgraph" in assay("run", *SIMD, "--model", m.write(), status=3).stdout
    assay("run", *SIMD, "--model", "m.tflite", "--filter", "*", status=3)
    assay("run", *SIMD, "--model", "m.tflite", "--filter", "*/layer-*")


def test_vectors_made_from_a_model_remember_the_layers_that_they_lack():
    assay("gen", "--model", model(POW).write(), "--out", "out")
    assert "1 layer of m.tflite" in assay("run", *SIMD, "--vectors", "out", status=3).stdout
    assay("run", *SIMD, "--vectors", "out", "--op", "tfl.sub")
    assay("gen", "--model", "m.tflite", "--op", "tfl.sub", "--out", "out")
    assay("run", *SIMD, "--vectors", "out")


def dense(weights, output_scale):
    m = model()
    w = m.tensor([1, weights], [1], data=[100] * weights)
    m.layer(
        FULLY_CONNECTED, [m.input([1, weights], [1]), w], m.tensor([1, 1], [output_scale]), 8, {}
    )
    return m.write()


def test_a_declared_layer_that_the_target_cannot_hold_makes_it_partial():
    run = ("run", "--backend", "mcu:cortex-m0", "--model")
    assert "not tested: too large" in assay(*run, dense(16000, 10000), status=3).stdout
    assay(*run, dense(16, 10000))


def test_made_up_floats_do_not_make_a_layer_overflow():
    m = Model()
    m.layer(QUANTIZE, [m.input([1, 1], kind=F32)], m.tensor([1, 1], [0.1]))
    for seed in range(30):
        assay(
            "gen", "--model", m.write(), "--seed", seed, "--filter", "*/extremes-*", "--out", "out"
        )
        assert "disputed" not in Path("out/tfl.quantize.jsonl").read_text()


def test_another_answer_to_a_disputed_case_of_a_layer_makes_it_partial():
    overflowing = ("--model", dense(4, 2**-17), "--profile", "tflm")
    text, _ = report_of("run", "--backend", "tflm", *overflowing, status=3)
    assert "passed; another answer to" in text
    assay("report", "report", "--out", "copy", status=3)
    assay("run", "--backend", "tflm", *overflowing, "--gate", "disputed", status=1)
    assay("run", *SIMD, *overflowing[:2])

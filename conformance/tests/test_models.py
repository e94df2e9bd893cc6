"""--model. The tests on real models need their folder in ASSAY_MODELS."""

import hashlib
import json
import os
import re
import shlex
from pathlib import Path

import pytest
from harness import assay, read_lines, report_of, write_lines
from lxml import etree, html
from markdown_it import MarkdownIt
from model_files import (
    ADD,
    CONV_2D,
    CUSTOM,
    F32,
    FULLY_CONNECTED,
    I32,
    INT4,
    POW,
    RESHAPE,
    SOFTMAX,
    SUB,
    Model,
    scalar,
    vector,
    write_npy,
)

MODELS = Path(os.environ.get("ASSAY_MODELS", ""))
needs_models = pytest.mark.skipif(
    not os.environ.get("ASSAY_MODELS"), reason="ASSAY_MODELS is not set"
)

SIMD = ("--backend", "simd")
# It has no other op than SUB, which is layers 3 and 5 of network().
WRONG_SUB = ("--backend", "fault:sub-swapped-operands")
HOSTILE = '<img src=x onerror="alert(1)">]]>`|` [a](b) \x1b[31m\n# é'


def network(name="difference", middle=POW, custom=None):
    """CONV_2D, an op that assay lacks, RESHAPE, SUB, FULLY_CONNECTED, SUB and SOFTMAX."""
    m = Model()
    x = m.input([1, 4, 4, 2], [0.5], -3)
    w = m.tensor([3, 2, 2, 2], [0.01, 0.02, 0.03], data=[n * 37 % 101 - 50 for n in range(24)])
    # As in person_detect, the axis of the bias is one that it does not have.
    b = m.tensor([3], [0.005, 0.01, 0.015], kind=I32, data=[100, -200, 300], axis=3)
    options = {0: scalar("b", 1), 1: scalar("i", 1), 2: scalar("i", 2), 3: scalar("b", 1)}
    x = m.layer(CONV_2D, [x, w, b], m.tensor([1, 2, 3, 3], [1], -100), 1, options)
    x = m.layer(middle, [x, x], m.tensor([1, 2, 3, 3], [1], name=name), custom=custom)
    x = m.layer(RESHAPE, [x, m.tensor([2], kind=I32, data=[-1, 9])], m.tensor([2, 9], [1]))
    mean = m.tensor([9], [1], data=range(9))
    x = m.layer(SUB, [x, mean], m.tensor([2, 9], [2], name=name))
    w = m.tensor([4, 9], [0.01], data=[n * 29 % 61 - 30 for n in range(36)])
    x = m.layer(FULLY_CONNECTED, [x, w, -1], m.tensor([2, 4], [2]), 8, {})
    x = m.layer(SUB, [x, m.tensor([], [1], data=[5])], m.tensor([2, 4], [2]))
    m.layer(SOFTMAX, [x], m.tensor([2, 4], [1 / 256], -128), 9, {0: scalar("f", 0.03125)})
    return m


def generated(*flags, out="out"):
    assay("gen", "--out", out, *flags)
    return {case["id"]: case for path in Path(out).glob("*.jsonl") for case in read_lines(path)}


def result(case):
    return case["expected"]["outputs"][0]


def outcomes(report):
    return [layer["outcome"] for layer in report["layers"]]


def run_printed(command, status):
    assert command.startswith("assay ")
    return assay(*shlex.split(command)[1:], status=status).stdout


@needs_models
@pytest.mark.parametrize("position", range(3))
def test_the_reference_gives_every_tensor_that_tflite_does(position):
    model = json.loads((MODELS / "expected.json").read_text())["models"][position]
    for run in model["runs"]:
        flags = ("--model", MODELS / model["file"], "--seed", run["seed"], "--filter", "*/seeded-0")
        cases = generated(*flags)
        assert len(cases) == len(run["tensors"])
        for tensor in run["tensors"]:
            y = result(cases[f"{tensor['op']}/i8/layer-{tensor['node']}/seeded-0"])
            assert y["shape"] == tensor["shape"]
            assert (
                hashlib.sha256(bytes(v % 256 for v in y["values"])).hexdigest() == tensor["sha256"]
            )


@needs_models
@pytest.mark.parametrize("name", ["hello_world_int8", "micro_speech_quantized", "person_detect"])
def test_simd_passes_every_layer_of_a_real_model(name):
    _, report = report_of("run", *SIMD, "--model", MODELS / f"{name}.tflite")
    assert set(outcomes(report)) == {"passed"}
    assert min(layer["passed"] for layer in report["layers"]) >= 5


def test_layers_are_listed_in_order_and_none_is_dropped():
    model = network()
    model.further_subgraphs = [{}, {}]
    printed, report = report_of("run", *SIMD, "--model", model.write(), status=3)
    assert outcomes(report) == ["passed", "not tested", *["passed"] * 5]
    assert report["first_departure"] is None
    assert re.search(r"1  POW +i8\[1, 2, 3, 3\] +not tested: assay lacks this op\n", printed)
    assert re.search(r"2  tfl.reshape .* passed, from seeded values\n", printed)
    assert "2 further subgraphs" in printed
    assert "PARTIAL: assay cannot test 1 of 7 layers" in printed
    assert etree.parse("report/junit.xml").xpath("//skipped[contains(., 'lacks this op')]")


def test_each_layer_gets_what_the_last_one_gave_and_keeps_its_weights():
    cases = generated("--model", network().write())
    conv = cases["tfl.conv_2d/i8/layer-0/seeded-0"]
    assert conv["attrs"] == {
        "padding": "VALID",
        "stride_h": 2,
        "stride_w": 1,
        "dilation_h": 1,
        "dilation_w": 1,
        "activation": "RELU",
        "quantized_bias_type": "FLOAT32",
    }
    assert conv["inputs"][1]["axis"] == 0
    assert "scale" not in conv["inputs"][2]
    for name in ("ties-0", "bounds-0", "extremes-0", "seeded-1"):
        other = cases[f"tfl.conv_2d/i8/layer-0/{name}"]
        assert other["inputs"][0]["values"] != conv["inputs"][0]["values"]
        assert (other["inputs"][1:], other["outputs"]) == (conv["inputs"][1:], conv["outputs"])
    dense = cases["tfl.fully_connected/i8/layer-4/seeded-1"]
    assert dense["inputs"][0]["values"] == result(cases["tfl.sub/i8/layer-3/seeded-1"])["values"]
    assert dense["inputs"][2] is None
    assert cases["tfl.softmax/i8/layer-6/seeded-0"]["attrs"] == {"beta": 0.03125}


def test_a_case_depends_on_the_model_the_seed_and_its_id():
    model = ("--model", network().write())
    name = "tfl.fully_connected/i8/layer-4/ties-1"
    case = generated(*model)[name]
    assert generated(*model, "--filter", name) == {name: case}
    assert generated(*model, "--profile", "xnnpack")[name]["inputs"] == case["inputs"]
    assert generated(*model, "--seed", 1)[name]["inputs"] != case["inputs"]
    circle = network().write("m.circle", b"CIR0")
    assert generated("--model", circle)[name] == case


def test_the_first_layer_that_departs_is_named_and_replays():
    model = ("--model", network().write("my model.tflite"), "--seed", 5)
    printed = assay("run", *WRONG_SUB, *model, status=1).stdout
    assert 'First layer that differs: layer 3 (tfl.sub, "difference").' in printed
    assert re.search(r"0  tfl.conv_2d .* not taken by the backend: op not declared", printed)
    assert "1 of 1 case failed" in run_printed(re.search("replay: +(.*)", printed)[1], 1)
    assert "Prepared parameters" in run_printed(re.search("explain: +(.*)", printed)[1], 0)

    _, report = report_of("run", *WRONG_SUB, *model, status=1)
    assert report["first_departure"] == 3
    assert [n for n, outcome in enumerate(outcomes(report)) if outcome == "failed"] == [3, 5]
    smallest = report["groups"][0]["smallest"]
    assert (smallest["shrunk"], len(smallest["rows"])) == (True, 1)
    run_printed(smallest["replay"], 1)
    page = html.parse("report/index.html")
    assert page.xpath("//table[@class='layers']//tr[td/@class='fail']/td[1]/text()") == ["3", "5"]

    Path("report").rename("old")
    excused = assay("run", *WRONG_SUB, *model, "--baseline", "old", status=2).stdout
    assert 'layer 3 (tfl.sub, "difference"), all known failures.' in excused
    other = ("--model", network("renamed").write(), "--seed", 5, "--baseline", "old")
    assert "another model" in assay("run", *WRONG_SUB, *other, status=2).stderr


@pytest.mark.parametrize("command", [("run",), ("fuzz", "--cases", 96, "--seed", 0)])
def test_shards_add_up_to_the_layers_of_the_whole(command):
    run = (*command, *WRONG_SUB, "--model", network().write())
    _, whole = report_of(*run, status=1)
    for n in (1, 2):
        assay(*run, "--shard", f"{n}/2", "--report", f"shard{n}", status=1)
    printed = assay("report", "shard1", "shard2", "--out", "merged", status=1).stdout
    assert "First layer that differs: layer 3" in printed
    assert json.loads(Path("merged/report.json").read_text())["layers"] == whole["layers"]
    network("renamed").write()
    assay(*run, "--shard", "2/2", "--report", "shard2", status=1)
    assert "model's SHA-256" in assay("report", "shard1", "shard2", "--out", "x", status=2).stderr


def test_a_campaign_keeps_to_the_layers():
    fuzz = ("fuzz", "--model", network().write(), "--cases", 120, "--seed", 3)
    _, report = report_of(*fuzz, *SIMD, status=3)
    assert [layer["passed"] for layer in report["layers"]] == [20, 0, 20, 20, 20, 20, 20]
    printed, report = report_of(*fuzz, *WRONG_SUB, status=1)
    assert (report["first_departure"], outcomes(report)[0]) == (3, "unsupported")
    run_printed(report["groups"][0]["smallest"]["replay"], 1)
    assert "First layer that differs: layer 3" in run_printed(
        re.search("Repeat: (.*)", printed)[1], 1
    )


def test_check_score_and_compare_take_a_model():
    model = ("--model", network().write(), "--seed", 2)
    results = [{"id": name, "outputs": [result(c)]} for name, c in generated(*model).items()]
    check = ("check", *model, "--results", "results.jsonl")
    write_lines("results.jsonl", results)
    assay(*check, status=3)
    next(one for one in results if "layer-4" in one["id"])["outputs"][0]["values"][0] ^= 1
    write_lines("results.jsonl", results)
    assert report_of(*check, status=1)[1]["first_departure"] == 4
    assert "POW" in assay("score", *model).stderr
    assay("compare", *SIMD, *WRONG_SUB, *model, "--out", "both", status=1)
    assert len(html.parse("both/index.html").xpath("//table[@class='layers']")) == 2


def test_inputs_of_the_users_own():
    model = ("--model", network().write())
    lanes = [list(range(32)), [-7] * 32]
    flags = [f for n in (0, 1) for f in ("--input", write_npy(f"{n}.npy", [1, 4, 4, 2], lanes[n]))]
    cases = generated(*model, *flags)
    assert [
        cases[f"tfl.conv_2d/i8/layer-0/input-{n}"]["inputs"][0]["values"] for n in (0, 1)
    ] == lanes
    assert (
        "--input 0.npy --input 1.npy" in assay("run", *WRONG_SUB, *model, *flags, status=1).stdout
    )

    def refusal(*npy):
        return assay("run", *SIMD, *model, "--input", write_npy("x.npy", *npy), status=2).stderr

    assert "input 0 is i8[1, 4, 4, 2], but x.npy holds i8[32]" in refusal([32], lanes[0])
    assert "quantize it at scale 0.5, zero point -3" in refusal([1, 4, 4, 2], lanes[0], "<f4")
    assert "x.npy: is cut short" in refusal([1, 4, 4, 2], lanes[0][1:])
    two = Model()
    two.layer(ADD, [two.input([1], [1]), two.input([1], [1])], two.tensor([1], [1]))
    one = ("--model", two.write(), "--input", write_npy("x.npy", [1], [3]))
    assert "has 2 inputs" in assay("run", *SIMD, *one, status=2).stderr


@pytest.mark.parametrize("form", ["tflite", "circle"])
def test_an_exported_case_reads_back_as_a_model(form):
    firsts = {}
    for case in generated("--suite", "tiny", "--filter", "tfl.*", "--format", form).values():
        if case["level"] == "core" and case["files"]["inputs"] and case["op"] != "tfl.model":
            firsts.setdefault(case["op"], case)
    ops = re.findall(r"^tfl\.\w+", assay("list", "ops").stdout, re.MULTILINE)
    assert set(firsts) == set(ops) - {"tfl.model"}
    for op, case in firsts.items():
        files = case["files"]
        inputs = [flag for name in files["inputs"] for flag in ("--input", f"out/{name}")]
        again = generated("--model", f"out/{files['model']}", *inputs, out="again")
        own = case["id"].split("/")[1]
        assert result(again[f"{op}/{own}/layer-0/input-0"]) == result(case)


@pytest.mark.parametrize("form", ["jsonl", "npy", "tflite", "circle"])
def test_an_export_is_vectors_too(form):
    done = assay("gen", "--model", network().write(), "--format", form, "--out", "out")
    assert 'layer 1 (POW, "difference") has no cases' in done.stderr
    assert "1 layer of m.tflite" in assay("run", *SIMD, "--vectors", "out", status=3).stdout


def test_the_c_export_names_the_layers_that_it_leaves_out():
    done = assay(
        "gen", "--model", network().write(), "--format", "c", "--budget", "10K", "--out", "c"
    )
    written = set(re.findall(r"/layer-(\d)/", Path("c/assay_selftest.c").read_text()))
    left_out = set(re.search("no room for layers? (.*); raise", done.stderr)[1].split(", "))
    assert (written | left_out, written & left_out) == (set("023456"), set())


def test_a_computed_shape_is_taken_from_the_output():
    m = Model()
    x = m.input([2, 3], [1])
    shape = m.layer(77, [x], m.tensor([2], kind=I32))
    m.layer(RESHAPE, [x, shape], m.tensor([3, 2], [1]))
    assert result(generated("--model", m.write())["tfl.reshape/i8/layer-1/seeded-0"])["shape"] == [
        3,
        2,
    ]


def spoiled(part, position, fields):
    model = network()
    getattr(model, part)[position].update(fields)
    return model


@pytest.mark.parametrize(
    ("part", "position", "fields", "why"),
    [
        ("kinds", 0, {0: scalar("b", 127), 3: scalar("i", 150)}, "GELU .* lacks this op"),
        ("kinds", 0, {0: scalar("b", -2)}, "INSTANCE_NORM .* lacks this op"),
        ("kinds", 0, {3: scalar("i", 9999)}, "builtin 9999 .* lacks this op"),
        ("tensors", 0, {1: scalar("b", F32)}, "gives no answer: tfl.conv_2d.U1"),
        ("tensors", 0, {0: vector("i", [1, -1, 4, 2])}, "has an unknown extent"),
        ("tensors", 0, {0: vector("i", [2**30] * 4)}, "past the limit of 128 MiB"),
        ("tensors", 1, {1: scalar("b", 5)}, r"string\[3, 2, 2, 2\], has a type that assay lacks"),
        ("tensors", 1, {6: {}}, "is sparse"),
        ("tensors", 1, {4: {2: vector("f", [1, 1])}}, "gives no answer"),
        ("tensors", 3, {0: vector("i", [1, 9])}, r"but the model says i8\[1, 9\]"),
        ("operators", 0, {4: {3: scalar("b", 9)}}, "unknown options: activation"),
        ("operators", 0, {3: scalar("B", 5)}, "unknown options: they have type 5"),
        ("operators", 0, {4: {}}, "it is invalid: tfl.conv_2d.C5"),
        ("operators", 0, {1: vector("i", [-1, 1, 2])}, "first input is absent"),
        ("operators", 0, {2: vector("i", [])}, "one output"),
    ],
)
def test_a_layer_without_an_answer_says_why(part, position, fields, why):
    printed, report = report_of(
        "run", *SIMD, "--model", spoiled(part, position, fields).write(), status=3
    )
    assert re.search(f" 0  .*{why}", printed)
    assert outcomes(report) == ["not tested", "not tested", *["passed"] * 5]


@pytest.mark.parametrize(
    ("part", "position", "fields", "cause"),
    [
        ("operators", 0, {0: scalar("I", 7)}, "operator 0 refers to operator code 7, of 7"),
        ("operators", 1, {1: vector("i", [99])}, "operator 1 refers to tensor 99"),
        ("operators", 1, {2: vector("i", [-2])}, "operator 1 refers to tensor -2"),
        ("operators", 0, {4: scalar("I", 2**20)}, "the table of options of operator 0"),
        ("operators", 2, {3: scalar("B", 17), 4: {0: b"\xff\xff\xff\0"}}, "options of operator 2"),
        ("tensors", 1, {2: scalar("I", 99)}, "tensor 1 refers to buffer 99"),
        ("tensors", 1, {0: vector("i", [2**30] * 3)}, "but its buffer has 24 bytes"),
        ("tensors", 1, {0: vector("i", [-4, -6])}, "but its buffer has 24 bytes"),
        ("tensors", 1, {1: scalar("b", INT4)}, r"i4\[3, 2, 2, 2\], but its buffer has 24 bytes"),
        ("tensors", 0, {0: vector("i", [1] * 65)}, "rank 65"),
        ("buffers", 1, {1: scalar("Q", 8), 2: scalar("Q", 2**64 - 4)}, "buffer 1 has"),
    ],
)
def test_a_damaged_model_is_refused(part, position, fields, cause):
    done = assay("run", *SIMD, "--model", spoiled(part, position, fields).write(), status=2)
    assert re.fullmatch(f"assay: m.tflite: .*{cause}.*\n", done.stderr)


def test_data_may_follow_the_flatbuffer():
    model = network()
    cases = generated("--model", model.write())
    data = model.buffers[1][0][4:]
    model.buffers[1] = {1: scalar("Q", 8192), 2: scalar("Q", len(data))}
    Path("m.tflite").write_bytes(Path(model.write()).read_bytes().ljust(8192, b"\0") + data)
    assert generated("--model", "m.tflite") == cases


def test_a_file_that_is_no_whole_model_is_refused():
    Path("cut.tflite").write_bytes(Path(network().write()).read_bytes()[:-40])
    Path("text.tflite").write_text("version https://git-lfs.github.com/spec/v1\n")
    with Path("huge.tflite").open("wb") as huge:
        huge.truncate(2**30)
    for name, cause in [
        ("cut.tflite", "is cut short"),
        ("text.tflite", "is no TFLite or Circle model"),
        ("huge.tflite", "is past the limit of 512 MiB"),
        ("none.tflite", "cannot read"),
    ]:
        assert f"{name}: {cause}" in assay("run", *SIMD, "--model", name, status=2).stderr


def test_tensors_are_counted_before_they_are_made():
    m = Model()
    m.layer(ADD, [m.tensor([2**27], [1])] * 9, m.tensor([1], [1]))
    assert "limit of 1024 MiB" in assay("run", *SIMD, "--model", m.write(), status=2).stderr


@pytest.mark.parametrize("command", [("run", *SIMD), ("fuzz", *SIMD), ("gen", "--out", "out")])
def test_a_model_with_nothing_to_test_is_no_pass(command):
    m = Model()
    x = m.input([4], [1], kind=I32)
    m.layer(SOFTMAX, [x], m.tensor([4], [2**-15], kind=I32), 9, {0: scalar("f", 1)})
    done = assay(*command, "--model", m.write(), status=2)
    for words in ("tfl.softmax.U1", "no layer of the model can be tested"):
        assert words in done.stdout + done.stderr


def test_text_from_a_model_stays_text():
    model = network(HOSTILE, CUSTOM, HOSTILE).write()
    printed, report = report_of("run", *WRONG_SUB, "--model", model, status=1)
    assert (report["layers"][1]["op"], report["layers"][3]["name"]) == (
        "custom op " + HOSTILE,
        HOSTILE,
    )
    for words in (printed, assay("gen", "--model", model, "--out", "out").stderr):
        assert r"\x1b[31m\n# é" in words
        assert "\x1b" not in words
    start = HOSTILE.split(" \x1b")[0]
    assert start in etree.parse("report/junit.xml").xpath("//testcase[@classname='model']/@name")[1]
    summary = MarkdownIt().enable("table").render(Path("report/summary.md").read_text())
    for page in map(html.fromstring, (Path("report/index.html").read_text(), summary)):
        assert page.text_content().count(start) >= 3
        assert not page.xpath("//img | //a[@href='b']")
        assert len(page.xpath("//h1")) == 1


def test_explain_shortens_a_list_with_a_value_for_each_channel():
    m = Model()
    w = m.tensor([40, 1], [0.5 + n / 128 for n in range(40)], data=[1] * 40)
    m.layer(FULLY_CONNECTED, [m.input([1, 1], [1]), w, -1], m.tensor([1, 40], [1]), 8, {})
    explain = ("explain", "tfl.fully_connected/i8/layer-0/seeded-0", "--model", m.write())
    printed = assay(*explain).stdout
    assert re.search(r"multipliers +1073741824, .*\.\.\., \d+ \(40 values", printed)
    assert re.search(r"shifts +0 \(all 40\)", printed)
    assert re.search(r"multipliers +(\d+, ){39}\d+\n", assay(*explain, "--all-values").stdout)

"""Campaigns: what they find, how they repeat, and what becomes of the corpus."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import (
    ASSAY,
    BUILD,
    ROOT,
    SMOKE,
    assay,
    built_backend,
    read_lines,
    report_of,
    write_lines,
)

TWO_BUGS = built_backend("uncatalogued", "a-is-100", "crash")


def fuzz(backend, *flags, cases=2000, status=1):
    return report_of("fuzz", "--backend", backend, "--cases", cases, *flags, status=status)


def corpus(folder="corpus"):
    return {file.name: file.read_text() for file in Path(folder).glob("*.jsonl")}


def timeless(report):
    return {**report, "seconds": 0, "campaign": {**report["campaign"], "shrink_milliseconds": 0}}


@pytest.mark.parametrize("backend", ["simd", "simd:scalar", "eigen"])
def test_our_backends_pass_a_seeded_campaign(backend):
    _, report = fuzz(backend, "--seed", 1, "--gate", "invalid", cases=40000, status=0)
    assert report["summary"]["passed"] + report["summary"]["unsupported"] >= 40000
    folder = ROOT / ("oracle/ops" if backend == "eigen" else "conformance/backends/simd/ops")
    ops = {f"{op.parent.name}.{op.name}" for op in folder.glob("*/*")}
    assert {row["op"] for row in report["by_type"]} == ops
    # An empty result is disputed, and these campaigns do not gate that level.
    unreached = [one for one in report["campaign"]["unreached"] if "an empty result" not in one]
    if backend != "eigen":  # it lacks some types of these ops
        other_types = (
            r"tfl\.(add|mul|\w+_2d|fully_connected|softmax"
            r"|logistic|tanh|elu|leaky_relu|hard_swish) "
            r"(where an operand or the result|where the result wraps|on the)"
        )
        unreached = [one for one in unreached if not re.match(other_types, one)]
    else:  # it has no 16x8 layers, no quantized DIV or SQRT, and no f32 in these ops
        other_types = (
            r".*wide product|tfl\.(div|sqrt)\b"
            r"|tfl\.(logistic|tanh|mean|svdf|resize_bilinear) where an operand or the result"
        )
        unreached = [one for one in unreached if not re.match(other_types, one)]
    assert len(unreached) < report["campaign"]["branches"] / 10


def test_it_goes_on_after_a_find_and_keeps_one_small_case_for_each_cause():
    _, report = fuzz(TWO_BUGS, "--seed", 1, "--corpus", "corpus")
    assert report["summary"]["failed"] > 100
    # Crashes on disputed cases count too.
    assert 2000 <= report["summary"]["failed"] + report["summary"]["passed"] < 2020
    smallest = {group["kind"]: group["smallest"]["operands"] for group in report["groups"]}
    assert smallest["mismatch"] == "a = 100 (scale 1), b = 0 (scale 1), output scale 1"
    assert smallest["crash"].endswith("-> i8[1, 1, 1]")
    assert len(report["failures"]) == len(corpus()) <= 4
    _, replay = report_of("run", "--backend", TWO_BUGS, "--vectors", "corpus", status=1)
    assert replay["summary"]["failed"] == len(corpus())


def test_a_seed_and_a_count_repeat_it_whatever_the_jobs():
    text, first = fuzz(TWO_BUGS, "--jobs", 1, "--corpus", "corpus")
    found = corpus()
    os.rename("corpus", "earlier")
    seed = re.search(r"Repeat: .* --seed (\d+) --cases 2000\n", text)[1]
    _, again = fuzz(TWO_BUGS, "--jobs", 3, "--seed", seed, "--corpus", "corpus")
    assert timeless(again) == timeless(first)
    assert corpus() == found
    assert fuzz(TWO_BUGS, "--seed", int(seed) + 1)[1]["suite_hash"] != first["suite_hash"]


def test_the_printed_repeat_keeps_the_corpus_that_was_mutated():
    backend = built_backend("uncatalogued", "a-is-100")
    fuzz(backend, "--seed", 1, "--corpus", "corpus")
    text, first = fuzz(backend, "--corpus", "corpus")
    _, again = report_of(*shlex.split(re.search(r"Repeat: assay (.*)", text)[1]), status=1)
    assert (again["summary"], again["suite_hash"]) == (first["summary"], first["suite_hash"])


def test_a_timed_campaign_says_how_to_repeat_it():
    _, timed = report_of("fuzz", "--backend", "simd", "--time", "500ms")
    _, again = fuzz("simd", "--seed", timed["seed"], cases=timed["campaign"]["cases"], status=0)
    assert (again["summary"], again["suite_hash"]) == (timed["summary"], timed["suite_hash"])


def test_the_corpus_is_replayed_first_and_does_not_grow_with_old_causes():
    backend = built_backend("uncatalogued", "a-is-100")
    fuzz(backend, "--seed", 1, "--corpus", "corpus")
    found = corpus()
    _, report = fuzz(backend, "--seed", 2, "--corpus", "corpus", cases=1)
    assert report["campaign"]["replayed"] == len(found) <= report["summary"]["failed"]
    fuzz(backend, "--seed", 1, "--corpus", "corpus")
    fuzz(built_backend("uncatalogued"), "--corpus", "corpus", status=0)
    assert corpus() == found


def test_without_a_report_or_a_corpus_the_printed_command_replays():
    text = assay("fuzz", "--backend", TWO_BUGS, "--cases", 500, "--seed", 1, status=1).stdout
    environment = {**os.environ, "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    commands = re.findall(r"  (replay|explain): +(.*)", text)
    assert len(commands) >= 4
    for label, command in commands:
        done = subprocess.run(
            command, shell=True, env=environment, capture_output=True, check=False
        )
        assert done.returncode == (label == "replay")


def test_a_failure_that_does_not_repeat_is_flaky_and_stays_out_of_the_corpus():
    text, report = fuzz(built_backend("uncatalogued", "flaky"), "--corpus", "corpus", cases=4000)
    assert [group["flaky"] for group in report["groups"]] == [True]
    assert ", flaky" in text
    assert corpus() == {}


def test_with_known_failures_only_a_new_cause_fails():
    rounding = "fault:sub-single-rounding"
    _, report = fuzz(rounding, "--seed", 1)
    assert len(report["failures"]) == 1
    entry = {"reason": "rounds once", "op": "tfl.sub", "kind": "mismatch"}
    entry |= {"fault": "sub-single-rounding", "witness": report["failures"][0]["case"]}
    known = ("--known", write_lines("known.jsonl", [entry]), "--seed", 2)
    assert fuzz(rounding, *known, status=0)[1]["summary"]["known"] > 50
    assert fuzz(TWO_BUGS, *known)[1]["summary"]["failed"] > 50


def start_campaign(*flags):
    command = [ASSAY, "fuzz", "--backend", TWO_BUGS, "--corpus", "corpus", *map(str, flags)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_corpus_survives_two_writers_and_their_end(stop):
    writers = [start_campaign("--time", "5m", "--seed", seed) for seed in (1, 2)]
    deadline = time.monotonic() + 120
    while len(list(Path("corpus").glob("*.jsonl"))) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    for writer in 2 * writers:  # as timeout(1) does
        writer.send_signal(stop)
    printed = "".join(writer.communicate()[0] for writer in writers)
    assert [writer.returncode for writer in writers] == [-stop, -stop]
    assert ("FAIL tfl.sub i8" in printed) == (stop == signal.SIGINT)
    _, replay = report_of("run", "--backend", TWO_BUGS, "--vectors", "corpus", status=1)
    assert replay["summary"]["failed"] == len(corpus()) >= 2
    fuzz(TWO_BUGS, "--corpus", "corpus", cases=10)


def test_a_backend_that_hangs_ends_the_campaign():
    hangs = built_backend("misbehaving", "hang")
    flags = ("--time", "5m", "--timeout", 0.3, "--max-timeouts", 2, "--seed", 1)
    _, report = report_of("fuzz", "--backend", hangs, *flags, status=1)
    assert {failure["kind"] for failure in report["failures"]} == {"timeout"}
    assert "the cases after the last timeout" in report["unchecked"]


def test_mlir_22_gives_distinct_causes_as_short_maps_that_fail_again():
    _, report = fuzz("mlir:simplify", "--seed", 1, "--corpus", "corpus", cases=1200)
    assert len({re.search(r"pattern (\w+)", one["cause"])[1] for one in report["failures"]}) >= 4
    maps = [json.loads(line)["attrs"]["map"] for line in corpus().values()]
    assert len(maps) <= 40
    assert max(map(len, maps)) <= 100
    _, replay = report_of("run", "--backend", "mlir:simplify", "--vectors", "corpus", status=1)
    assert replay["summary"]["failed"] == len(maps)
    known = ROOT / "conformance/known/mlir-22-simplify.jsonl"
    fuzz("mlir:simplify", "--seed", 1, "--known", known, cases=200, status=0)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--time", "soon"), "such as 30s"),
        (("--time", "0s"), "such as 30s"),
        (("--cases", 0), "--cases"),
        (("--shard", "0/2"), "from 1 to N"),
        (("--corpus", SMOKE), "would leave new entries out"),
        (("--corpus", "bad"), "bad/entry.jsonl:2"),
        (("--op", "affine.simplify"), "NOTHING CHECKED"),
    ],
)
def test_a_campaign_that_cannot_be_done_is_refused(flags, message):
    Path("bad").mkdir()
    write_lines("bad/entry.jsonl", [read_lines(SMOKE / "tfl.sub.jsonl")[0], {"op": "nothing"}])
    done = assay("fuzz", "--backend", "simd", *flags, status=2)
    assert message in done.stdout + done.stderr

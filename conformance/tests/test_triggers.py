"""A report names only what the backend confirmed, and has one group for each bug."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, assay, built_backend, read_lines, report_of, write_lines

RUN = ("run", "--op", "tfl.conv_2d", "--type", "i8", "--jobs", 2)
FUZZ = ("fuzz", "--op", "tfl.conv_2d", "--seed", 1, "--cases", 3000)
TRIGGERS = {
    "strided-row": "input_height=1, stride_w>=2",
    "odd-padding": "filter_w>=2, padding_w%2!=0",
    "groups-without-bias": "groups>=2, bias=0",
}
HELD_BACK = ROOT / "conformance/tests/held_back"


def slipping(*bugs):
    return ("--backend", built_backend("slipping_conv", *bugs))


def groups_of(*command):
    printed, report = report_of(*command, status=1)
    return printed, [group for group in report["groups"] if "apart" not in group]


def test_without_a_bug_it_passes_and_the_verdict_is_about_its_own_op():
    printed = assay("run", *slipping(), "--suite", "smoke").stdout
    assert "unsupported" not in printed.splitlines()[-1]
    others = assay("list", "ops").stdout.count("\n  attributes ") - 1
    assert f"Left out: {others} ops that the backend does not declare." in printed


def test_the_trigger_leads_the_group():
    printed, _ = groups_of(*RUN, *slipping("strided-row"), "--suite", "smoke")
    lines = printed.splitlines()
    title = next(i for i, line in enumerate(lines) if line.startswith("FAIL tfl.conv_2d"))
    assert lines[title + 1] == (
        "  trigger:  needs input height 1 and horizontal stride at least 2; "
        "passes at input height 2, and at horizontal stride 1"
    )
    for page in ("junit.xml", "summary.md", "index.html"):
        assert "needs input height 1 and" in Path("report", page).read_text()


@pytest.mark.parametrize("command", [RUN, FUZZ], ids=["run", "fuzz"])
@pytest.mark.parametrize(
    "bugs",
    [["odd-padding"], ["groups-without-bias", "strided-row"], ["odd-padding", "strided-row"]],
)
def test_each_bug_is_one_group(command, bugs):
    _, groups = groups_of(*command, *slipping(*bugs))
    # Where VALID leaves a column over, the total padding is -1. So that condition is true as well.
    found = [group["trigger"]["factors"].replace("!=0, same_padding=1", "!=0") for group in groups]
    assert sorted(found) == sorted(map(TRIGGERS.get, bugs))
    traits = [trait for group in groups for trait in group["shared"]]
    assert all("odd-padding" in bugs and "pad" in trait for trait in traits), traits


@pytest.mark.parametrize("command", [RUN, FUZZ], ids=["run", "fuzz"])
def test_two_rounding_bugs_are_two_groups(command):
    _, groups = groups_of(*command, *slipping("product-ties", "shift-ties"))
    assert len(groups) == 2
    assert groups[0]["smallest"]["operands"] != groups[1]["smallest"]["operands"]
    assert any("shift-ties-up" in match for group in groups for match in group["matches"])


def test_an_index_overflow_gets_its_threshold_and_no_coincidence():
    _, (group,) = groups_of(*RUN, *slipping("short-index"))
    assert (
        group["trigger"]["text"] == "needs input size at least 65,537; passes at input size 65,536"
    )
    assert not [trait for trait in group["shared"] if "tail" in trait or "tie" in trait]


def test_a_crash_goes_to_the_bug_that_crashes_although_another_fits_it():
    _, groups = groups_of(*RUN, *slipping("null-bias", "short-sizes"))
    crash, mismatch = sorted(groups, key=lambda group: group["kind"])
    assert crash["trigger"]["factors"] == TRIGGERS["groups-without-bias"]
    assert "SIGABRT" not in str(mismatch["symptoms"])


def test_a_known_crash_is_excused_in_an_earlier_call_too():
    x = {"type": "i8", "shape": [1, 1, 1, 2], "scale": 1, "values": [1, 2]}
    inputs = [x, x | {"shape": [2, 1, 1, 1]}]
    crashing = {"op": "tfl.conv_2d", "inputs": inputs, "outputs": [{"type": "i8", "scale": 1}]}
    sound = crashing | {"inputs": [*inputs, {"type": "i32", "shape": [2], "values": [0, 0]}]}
    entry = {"reason": "no bias", "op": "tfl.conv_2d", "kind": "crash", "witness": crashing}
    known = write_lines("known.jsonl", [entry | {"factors": "groups>=2, bias=0"}])
    cases = write_lines("c.jsonl", [sound, sound | {"after": [crashing]}])
    run = ("run", *slipping("null-bias"), "--vectors", cases)
    assay(*run, status=1)
    assert report_of(*run, "--known", known)[1]["summary"]["known"] == 1


def test_shards_join_their_causes():
    for index in (1, 2, 3):
        shard = ("--shard", f"{index}/3", "--report", index)
        assay(*RUN, *slipping("groups-without-bias", "strided-row"), *shard, status=1)
    assert assay("report", 1, 2, 3, "--out", "whole", status=1).stdout.count("trigger:") == 2


@pytest.mark.parametrize(
    ("bug", "family"), [("weights-by-address", "sequences"), ("first-offset", "random")]
)
def test_a_failure_that_needs_an_earlier_case_is_saved_with_it(bug, family):
    _, (group,) = groups_of(*RUN, *slipping(bug), "--filter", f"*/{family}/*")
    assert group["trigger"]["text"].startswith("needs an earlier call")
    assert not group["flaky"]
    (case,) = read_lines("report/smallest/1.jsonl")
    replay = ("run", *slipping(bug), "--no-shrink", "--vectors")
    assay(*replay, "report/smallest/1.jsonl", status=1)
    del case["after"]
    assay(*replay, write_lines("alone.jsonl", [case]))


def test_the_printed_replay_of_a_sequence_fails_without_a_report():
    printed = assay(*RUN, *slipping("first-offset"), "--filter", "*/random/*", status=1).stdout
    replay = printed.partition("replay:")[2].splitlines()[0]
    replay = replay.replace("assay run", f"{BUILD}/bin/assay run")
    assert subprocess.run(replay, shell=True, capture_output=True, check=False).returncode == 1


def test_earlier_cases_do_not_nest():
    case = {"op": "tfl.sub", "inputs": [{"type": "i32", "shape": [], "values": [1]}] * 2}
    file = write_lines("nested.jsonl", [case | {"after": [case | {"after": [case]}]}])
    assert 'nested.jsonl:1: a case in "after" cannot' in assay("eval", file, status=2).stderr
    file = write_lines("long.jsonl", [case | {"after": [case] * 9}])
    assert "long.jsonl:1" in assay("eval", file, status=2).stderr


def test_a_known_failure_takes_the_factors_of_a_trigger():
    run = (*RUN, "--suite", "smoke")
    _, (group,) = groups_of(*run, *slipping("strided-row"))
    entry = {"reason": "a row", "op": "tfl.conv_2d", "kind": "mismatch"}
    entry |= {"witness": read_lines("report/smallest/1.jsonl")[0]}
    known = write_lines("known.jsonl", [entry | {"factors": group["trigger"]["factors"]}])
    assay(*run, *slipping("strided-row"), "--known", known)
    _, (other,) = groups_of(*run, *slipping("strided-row", "groups-without-bias"), "--known", known)
    assert other["trigger"]["factors"] == TRIGGERS["groups-without-bias"]
    for factors, message in [
        ("stride_x>=2", "did you mean"),
        ("stride_w is 2", "cannot read the factors"),
        ("input_height=2", "does not match its own witness"),
    ]:
        known = write_lines("known.jsonl", [entry | {"factors": factors}])
        error = assay(*run, *slipping(), "--known", known, status=2).stderr
        assert "known.jsonl:1" in error
        assert message in error


@pytest.mark.parametrize("jobs", [1, 2])
def test_fail_fast_stops_at_the_first_failure(jobs):
    run = ("run", *slipping("strided-row"), "--op", "tfl.conv_2d", "--fail-fast", "--jobs", jobs)
    printed, report = report_of(*run, status=1)
    assert report["summary"]["failed"] == 1
    assert report["summary"]["passed"] < 100
    assert report["groups"][0]["trigger"]["factors"] == TRIGGERS["strided-row"]
    assert "not checked: the cases after the first failure" in printed


def test_fail_fast_ends_a_campaign():
    fuzz = ("fuzz", *slipping("strided-row"), "--seed", 1, "--time", "1h", "--fail-fast")
    _, report = report_of(*fuzz, status=1)
    assert report["campaign"]["cases"] < 1000


def test_a_huge_failing_case_gets_a_small_report():
    def tensor(shape, values):
        return {"type": "i8", "shape": shape, "scale": 0.5, "zero_point": 0, "values": values}

    x = tensor([1, 1, 1 << 19, 8], [i * 37 % 251 - 125 for i in range(1 << 22)])
    w = tensor([1, 1, 3, 8], list(range(24))) | {"constant": True}
    case = {"op": "tfl.conv_2d", "attrs": {"stride_w": 2}, "inputs": [x, w]}
    case["outputs"] = [{"type": "i8", "scale": 20, "zero_point": 0}]
    huge = write_lines("huge.jsonl", [case])
    _, (group,) = groups_of("run", *slipping("strided-row"), "--vectors", huge)
    assert group["trigger"]["factors"] == TRIGGERS["strided-row"]
    assert group["smallest"]["size"] < 20
    assert sum(file.stat().st_size for file in Path("report").rglob("*")) < 200_000


def test_the_fuzzer_draws_convolutions_of_real_sizes():
    _, report = report_of(*FUZZ, *slipping())
    assert report["summary"]["lanes"] > 100 * report["summary"]["passed"]


def test_the_factors_are_listed():
    listed = assay("list", "factors").stdout
    assert "\n  bias                 0 for no bias; 1 for a bias\n" in listed


def test_score_prints_the_coverage():
    score = ("score", "--op", "tfl.max_pool_2d")
    assert "combinations (100.0%)\nSCORE" in assay(*score).stdout
    assert "(100.0%)\nSCORE" not in assay(*score, "--suite", "tiny").stdout


@pytest.mark.parametrize("number", sorted(folder.name for folder in HELD_BACK.glob("[0-9]*")))
def test_a_held_back_library_is_right_without_its_bugs(number):
    assay("run", "--backend", built_backend(f"held_back_{number}"), "--suite", "smoke")
    bug = json.loads((HELD_BACK / number / "bugs.jsonl").read_text().splitlines()[-1])
    run = ("run", "--backend", built_backend(f"held_back_{number}", bug["name"]))
    assay(*run, "--op", bug["op"], "--fail-fast", "--no-shrink", status=1)

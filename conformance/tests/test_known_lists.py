"""A shipped list of known failures excuses the answers of its faults, and no others."""

import json
import random
import re
from math import prod
from pathlib import Path

import pytest
from harness import assay, read_lines, report_of, row_case, write_lines
from test_runtimes import KNOWN, RUNTIMES, flags_of

NO_ANSWER = {"crash", "timeout", "error"}
LISTS = sorted(path.stem for path in KNOWN.glob("*.jsonl"))
# backend: profile, list
OWNERS = {backend: own[:2] for backend, own in RUNTIMES.items()}
OWNERS["mcu:cortex-m4"] = ("tflite", "cortex-m4")
PROFILES = {name: profile for profile, name in OWNERS.values()}
PROFILES |= dict.fromkeys(["xnnpack", "xnnpack-2024"], OWNERS["xnnpack"][0])
RANGES = {"i1": range(2), "i8": range(-128, 128), "ui8": range(256), "i16": range(-32768, 32768)}
FOREIGN_BITS = {"f32": "0x42c60000", "f64": "0x4058c00000000000"}


def kinds_of(entry):
    return [entry["kind"]] if isinstance(entry["kind"], str) else entry["kind"]


def predicting_predicates():
    found = set()
    for line in assay("list", "predicates").stdout.splitlines():
        if not line.startswith(" "):
            op = line
        elif line.endswith("(predicts the answer)"):
            found.add((op, line.split()[0]))
    return found


def shapes_of_case(entries):
    """The entries that would excuse any wrong answer."""
    predicting = predicting_predicates()
    return [
        entry["reason"]
        for entry in entries
        if not set(kinds_of(entry)) <= NO_ANSWER
        and not entry.keys() & {"fault", "profile", "answers"}
        and (entry["op"], entry.get("predicate")) not in predicting
    ]


@pytest.mark.parametrize("name", LISTS)
def test_each_entry_predicts_the_answer_or_is_limited_to_crashes_and_errors(name):
    assert shapes_of_case(read_lines(KNOWN / f"{name}.jsonl")) == []


def test_that_rule_catches_a_shape_of_case():
    entry = {"reason": "loose", "op": "tfl.strided_slice", "kind": ["crash", "mismatch"]}
    loose = [entry | {"predicate": "D2"}, entry | {"features": "rank>=2"}]
    assert shapes_of_case([*loose, entry | {"predicate": "tflm:D2"}]) == ["loose", "loose"]


def witnesses_of(name):
    entries = read_lines(KNOWN / f"{name}.jsonl")
    # Stored answers are those to a case of that very id.
    return [
        entry["witness"] | ({} if "answers" in entry else {"id": f"{entry['witness']['id']}/{n}"})
        for n, entry in enumerate(entries)
    ]


def elements_key(tensor):
    return "bits" if "bits" in tensor else "values"


def with_a_foreign_element(tensor):
    """99 is in no witness, and in no answer to one. An empty tensor gets room for it."""
    key = elements_key(tensor)
    foreign = FOREIGN_BITS[tensor["type"]] if key == "bits" else 99
    if tensor["type"] == "i1":
        foreign = 1 - sum(tensor[key][:1])
    if tensor[key]:
        return tensor | {key: [foreign, *tensor[key][1:]]}
    shape = [min(extent, 3) or 9 for extent in tensor["shape"]]
    return tensor | {"shape": shape, key: [foreign] * prod(shape)}


def with_another_axis(tensor):
    return tensor | {"shape": [1, 1, *tensor["shape"]]}


def is_one_truth(tensor):
    return tensor["type"] == "i1" and len(tensor["values"]) == 1


def spoilt(outputs, spoil):
    """A truth has only one wrong value, and under two bugs each element is stray."""
    stray = re.compile("narrow-state|scalar-transpose")
    return {
        key: [spoil(first), *rest]
        for key, (first, *rest) in outputs.items()
        if spoil is with_another_axis or not (is_one_truth(first) or stray.search(key))
    }


def judge(name, cases, outputs, *, as_known):
    """The list must excuse all of these wrong outputs, or else none."""
    right = {"id": "row/1", "outputs": [{"type": "i32", "shape": [1], "values": [99]}]}
    results = [right, *({"id": key, "outputs": own} for key, own in outputs.items())]
    cases = [row_case(1), *(case for case in cases if case["id"] in outputs)]
    check = ("check", "--vectors", write_lines("cases.jsonl", cases), "--gate", "disputed")
    check += ("--results", write_lines("results.jsonl", results), "--profile", PROFILES[name])
    fails = bool(outputs) and not as_known
    _, report = report_of(*check, "--known", KNOWN / f"{name}.jsonl", status=int(fails))
    judged = report["known_failures" if as_known else "failures"]
    assert {one["id"]: one["kind"] for one in judged} == dict.fromkeys(outputs, "mismatch")


@pytest.mark.parametrize("spoil", [with_a_foreign_element, with_another_axis])
@pytest.mark.parametrize("name", [name for name in LISTS if not name.startswith("mlir")])
def test_a_spoilt_right_answer_to_a_witness_is_not_excused(name, spoil):
    cases = witnesses_of(name)
    evaluated = assay("eval", write_lines("witnesses.jsonl", cases), "--profile", PROFILES[name])
    goldens = [
        json.loads(line, object_hook=lambda one: one["value"] if "low" in one else one)
        for line in evaluated.stdout.splitlines()
    ]
    outputs = {one["id"]: one["expected"]["outputs"] for one in goldens}
    judge(name, cases, spoilt(outputs, spoil), as_known=False)


def opposite(got, right):
    """As far from the right answer, but on its other side. None if there is no such answer."""
    key = elements_key(got)
    if got["shape"] != right["shape"] or any(x == "nan" or type(x) is dict for x in right[key]):
        return None
    number = (lambda bits: int(bits, 16)) if key == "bits" else int
    mirrored = [2 * number(r) - number(g) for g, r in zip(got[key], right[key], strict=True)]
    if got["type"] in RANGES and not all(one in RANGES[got["type"]] for one in mirrored):
        return None
    return got | {key: [hex(one) for one in mirrored] if key == "bits" else mirrored}


@pytest.mark.parametrize("backend", OWNERS)
def test_the_backends_own_answer_is_excused_and_none_near_it(backend):
    profile, name = OWNERS[backend]
    entries = read_lines(KNOWN / f"{name}.jsonl")
    cases = [
        case
        for case, entry in zip(witnesses_of(name), entries, strict=True)
        if kinds_of(entry)[0] == "mismatch"
    ]
    run = ("run", "--backend", backend, "--profile", profile, "--gate", "disputed", "--no-shrink")
    assay(*run, "--vectors", write_lines("all.jsonl", cases), "--report", "own", status=1)
    failures = [read_lines(path)[0] for path in Path("own/failures").iterdir()]
    failures = {one["id"]: one for one in failures if "outputs" in one.get("observed", {})}
    got = {key: one["observed"]["outputs"] for key, one in failures.items()}
    assert got
    judge(name, cases, got, as_known=True)

    judge(name, cases, spoilt(got, with_another_axis), as_known=False)
    # Each element of an empty-broadcast is made from stray memory.
    steady = {key: own for key, own in got.items() if "broadcast" not in key}
    judge(name, cases, spoilt(steady, with_a_foreign_element), as_known=False)
    mirrored = {
        key: list(map(opposite, own, failures[key]["expected"]["outputs"]))
        for key, own in got.items()
        if not re.match("narrow-|unset-padding", key)  # their wrong elements are stray
    }
    judge(name, cases, {key: own for key, own in mirrored.items() if all(own)}, as_known=False)


def test_one_runtimes_answer_is_no_excuse_for_another():
    (case,) = [one for one in witnesses_of("onert") if one["id"].startswith("U2/")]
    reversed_by_onert = {case["id"]: [{"type": "f32", "shape": [2], "values": [2, 1]}]}
    judge("onert", [case], reversed_by_onert, as_known=True)
    judge("litert", [case], reversed_by_onert, as_known=False)


def test_tflm_is_predicted_at_the_ranks_that_the_suite_lacks():
    rng = random.Random(1)

    def operand(element, shape):
        shape = [rng.choice([1, extent]) for extent in shape]
        values = [rng.randint(-9, 9) for _ in range(prod(shape))]
        return element | {"shape": shape, "values": values}

    i8 = {"type": "i8", "scale": 1}
    forms = [("add", i8), ("mul", i8), ("sub", i8), ("sub", {"type": "f32"})]
    cases = [
        {"id": f"{op}/{element['type']}/{rank}/{n}", "op": f"tfl.{op}", "outputs": [element]}
        | {"inputs": [operand(element, [1] * (rank - 4) + [2, 3, 2, 2]) for _ in "ab"]}
        for op, element in forms
        for rank in (7, 8, 9, 10)
        for n in range(3)
    ]
    _, report = report_of("run", *flags_of("tflm"), "--vectors", write_lines("deep.jsonl", cases))
    assert report["summary"]["known"] > 20

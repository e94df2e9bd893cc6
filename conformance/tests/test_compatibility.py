"""What earlier releases stored still opens, what was written against them still works, and the
standard suite has the bytes that it had."""

import hashlib
import json
import shutil
import tarfile
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, assay, read_lines, report_of, write_lines, xnnpack_list
from installed import install_and_move
from projects import configure, succeed

RELEASES = sorted(path.parent for path in ROOT.glob("conformance/tests/stored/*/sources.tar.gz"))
WRONG = ("--backend", "fault:sub-swapped-operands")
TIES = ("--suite", "smoke", "--filter", "tfl.sub/i8/unit-ties/*")
ADD_ANSWERS = [
    "3b8d56eee928faff:6168fe736e576f79",
    "5332d87cbf5d8164:6168fe736e576f79",
    "f7f1118cee06a691:bc10be4bb01c9454",
]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def _release(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    with tarfile.open("sources.tar.gz") as sources:
        sources.extractall()


in_each_release = pytest.mark.usefixtures("_release")


def stored_report(folder):
    return json.loads(Path(folder, "report.json").read_text())


def rule_of(case):
    """The id of a rule is stable, and the sentence after it is not."""
    return {kind: str(why).partition(": ")[0] for kind, why in case["expected"].items()}


def test_there_is_a_release():
    assert RELEASES


@in_each_release
@pytest.mark.parametrize("folder", ["vectors", "npy", "tflite"])
def test_vectors_open_whole(folder):
    stored = [case for file in sorted(Path(folder).glob("*.jsonl")) for case in read_lines(file)]
    for case in stored:
        case.pop("files", None)
    assert stored
    today = [json.loads(line) for line in assay("eval", folder).stdout.splitlines()]
    for case, again in zip(stored, today, strict=True):
        if "unspecified" in case["expected"] and "outputs" in again["expected"]:  # a lifted rule
            case |= {"level": again["level"], "expected": again["expected"]}
        if "reject" in case["expected"] or "unspecified" in case["expected"]:
            case["expected"], again["expected"] = rule_of(case), rule_of(again)
        if case["op"] == "tfl.add":
            case["attrs"].setdefault("pot_scale_int16", True)  # it gained this attribute
        if case["op"] in ("tfl.conv_2d", "tfl.fully_connected"):
            case["attrs"].setdefault("quantized_bias_type", "FLOAT32")  # and they gained this
    assert today == stored
    assay("gen", "--suite", "smoke", "--op", "tfl.add", "--out", folder)
    assert {path.name for path in Path(folder).iterdir()} == {"manifest.json", "tfl.add.jsonl"}


@in_each_release
def test_results_and_requirements():
    check = ("check", "--vectors", "vectors", "--op", "tfl.sub", "--type", "i32")
    _, report = report_of(*check, "--results", "results.jsonl", "--require", "check/require.jsonl")
    assert report["summary"] == {"bounded": 0} | stored_report("check")["summary"]


@in_each_release
def test_known_failures_still_match_their_witnesses():
    for name, backend in [
        ("known-predicates.jsonl", ("mlir:simplify",)),
        ("known-features.jsonl", ("xnnpack", "--profile", "xnnpack+float-rescale")),
    ]:
        witnesses = [entry["witness"] | {"id": str(n)} for n, entry in enumerate(read_lines(name))]
        Path("witnesses.jsonl").write_text("\n".join(map(json.dumps, witnesses)))
        run = ("run", "--backend", *backend, "--vectors", "witnesses.jsonl", "--known", name)
        if backend[0] == "xnnpack" and xnnpack_list() != "xnnpack":
            # The list is for Debian 12's. It still opens, and tells which of its bugs are mended.
            assert report_of(*run, "--gate", "disputed", status=1)[1]["stale"]
            continue
        _, report = report_of(*run, "--gate", "disputed", status=2)  # since no case passes
        assert (report["summary"]["known"], report["stale"]) == (len(witnesses), [])


@in_each_release
def test_a_corpus_replays():
    fuzz = ("fuzz", *WRONG, "--cases", 1, "--seed", 1, "--corpus", "corpus")
    entries = len(list(Path("corpus").iterdir()))
    assert report_of(*fuzz, status=1)[1]["campaign"]["replayed"] == entries > 0


@in_each_release
@pytest.mark.parametrize(
    ("folders", "whole"),
    [
        (["shard-1", "shard-2"], "run"),
        *(([one], one) for one in ("run", "campaign", "model", "check")),
    ],
)
def test_reports_open_whole(folders, whole):
    stored = stored_report(whole)
    assay("report", *folders, "--out", "again", status=int(stored["verdict"] == "fail"))
    again = stored_report("again")
    assert again.get("suite_hash") == stored.get("suite_hash")
    for now, then in zip(
        *([one["summary"], *one["by_type"]] for one in (again, stored)), strict=True
    ):
        assert now == {"bounded": 0} | then
    for now, then in zip(again.get("layers", []), stored.get("layers", []), strict=True):
        assert then.items() <= now.items()
    assert sorted(one["id"] for one in again["failures"]) == sorted(
        one["id"] for one in stored["failures"]
    )


@pytest.mark.parametrize("folder", [one / "proof" for one in RELEASES if (one / "proof").exists()])
def test_a_report_of_proofs_opens_whole(folder):
    assay("report", folder, "--out", "again", status=1)
    then, now = stored_report(folder), stored_report("again")
    for proof in (*then["proofs"], *now["proofs"]):
        proof["findings"] = [one | {"file": bool(one.get("file"))} for one in proof["findings"]]
    assert now["proofs"] == then["proofs"]
    assert now["groups"][0]["smallest"]["pictures"] == then["groups"][0]["smallest"]["pictures"]


@in_each_release
def test_a_report_replays_serves_as_a_baseline_and_is_replaced():
    assay("run", *WRONG, "--vectors", "run/failures", status=1)
    same_cases = ("--vectors", "run/failures", "--baseline", "run")
    _, again = report_of("run", *WRONG, *same_cases, status=2)  # since none passes
    assert again["summary"]["known"] == stored_report("run")["summary"]["failed"]
    assay("run", "--backend", "simd", *TIES, "--report", "run")
    assert not list(Path("run/failures").iterdir())


@in_each_release
def test_what_counts_on_the_ids_of_another_suite_gets_the_upgrade_step():
    run = ("run", *WRONG, *TIES)
    _, today = report_of(*run, status=1)
    if stored_report("run")["suite_version"] != today["suite_version"]:
        for flags, status in [(("--baseline", "run"), 2), (("--require", "run/require.jsonl"), 1)]:
            assert "To upgrade, run " in assay(*run, *flags, status=status).stderr
    Path("report").rename("upgraded")
    upgraded = ("--baseline", "upgraded", "--require", "upgraded/require.jsonl")
    _, again = report_of(*run, *upgraded, status=2)  # since none passes
    assert (again["summary"]["known"], again["unmet"]) == (today["summary"]["failed"], [])


def test_a_known_failure_from_before_an_op_gained_an_attribute_still_matches():
    x = {"type": "i8", "shape": [1], "scale": 1}
    witness = {"id": "tfl.add/i8/unit-ties/0", "op": "tfl.add"}
    witness["inputs"] = [x | {"values": [0]}, x | {"zero_point": -1, "values": [-2]}]
    witness["outputs"] = [{"type": "i8", "scale": 2}]
    observed = {"observed": {"outputs": [{"type": "i8", "shape": [1], "values": [0]}]}}
    entry = {"reason": "rounds once", "op": "tfl.add", "kind": "mismatch"}
    entry |= {"witness": witness | observed, "answers": ADD_ANSWERS}
    files = ("--vectors", write_lines("c.jsonl", [witness]))
    files += ("--known", write_lines("known.jsonl", [entry]))
    _, report = report_of("run", "--backend", "fault:add-single-rounding", *files, status=2)
    assert (report["summary"]["known"], report["stale"]) == (1, [])


@in_each_release
@pytest.mark.parametrize("kit", ["conformance/kit", ROOT / "conformance/kit"], ids=["old", "new"])
def test_old_backends_pass_on_either_kit(kit, monkeypatch):
    sources = [*Path(kit).glob("src/**/*.c"), *Path(kit).glob("host/*.c")]
    succeed("cc", "conformance/examples/my_sub.c", *sources, f"-I{kit}/include", "-o", "my_sub")
    monkeypatch.setenv("PYTHONPATH", f"{kit}/python")
    for backend in ("./my_sub", f"'{PYTHON}' conformance/examples/my_sub.py"):
        run = ("run", "--backend", f"exec:{backend}", "--suite", "smoke", "--op", "tfl.sub")
        assert report_of(*run)[1]["summary"]["passed"] > 20


def drop_int4(bare):
    as_it_is = "const int8_t* bare_weights_of(assay_call* call) { return call->inputs[1].data; }"
    (bare / "routines/weights.c").write_text(f'#include "weights.h"\n{as_it_is}\n')
    for adapter in bare.glob("ops/tfl/*/adapter.h"):
        adapter.write_text(adapter.read_text().replace(" i8xi4", "").replace(" i16xi4", ""))


@in_each_release
def test_the_old_kit_decodes_the_parameters_for_our_bare_kernels():
    kit = Path("conformance/kit")
    decoded = {path.stem.replace("_", ".", 1) for path in kit.glob("src/ops/*.c")}
    folders = ROOT.glob("conformance/backends/bare/ops/*/*")
    ops = decoded & {f"{folder.parent.name}.{folder.name}" for folder in folders}
    assert len(ops) > 10
    shutil.copytree(ROOT / "conformance/backends/bare", "conformance/backends/bare")
    for folder in Path("conformance/backends/bare/ops").glob("*/*"):
        if f"{folder.parent.name}.{folder.name}" not in ops:
            shutil.rmtree(folder)
    if "assay_int4_at" not in (kit / "include/assay/kit.h").read_text():
        drop_int4(Path("conformance/backends/bare"))
    configure("conformance/backends/bare", "-DASSAY_TARGET=cortex-m4", "-DBARE_VARIANT=portable")
    succeed("cmake", "--build", "conformance/backends/bare/build")
    firmware = "qemu:cortex-m4:conformance/backends/bare/build/backend.elf"
    _, report = report_of("run", "--backend", firmware, "--suite", "smoke")
    assert {row["op"] for row in report["by_type"] if row["passed"]} == ops


@in_each_release
def test_an_old_cmake_project_builds():
    configure("conformance/examples/embed", f"-DCMAKE_PREFIX_PATH={install_and_move(Path.cwd())}")
    succeed("cmake", "--build", "conformance/examples/embed/build")
    assert succeed("conformance/examples/embed/build/ask").startswith("8\n0\n")
    assert "out of 2" in succeed("ctest", "--test-dir", "conformance/examples/embed/build")


def test_the_standard_suite_has_its_pinned_hash():
    assay("gen", "--out", "standard")
    manifest = Path("standard/manifest.json").read_bytes()
    shutil.rmtree("standard")
    pinned = (ROOT / "vectors/suite/standard.sha256").read_text().split()[0]
    assert hashlib.sha256(manifest).hexdigest() == pinned


def test_jobs_do_not_change_the_suite():
    one, many = (report_of("run", "--backend", "simd", "--jobs", jobs)[1] for jobs in (1, 5))
    assert (one["suite_hash"], one["summary"]) == (many["suite_hash"], many["summary"])

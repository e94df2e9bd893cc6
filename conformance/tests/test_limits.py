"""Input past a limit gets status 2, with the place and the limit, under a cap of 2 GB."""

import json
import math
import resource
import subprocess
import zipfile
from pathlib import Path

import pytest
from harness import ASSAY, row_case, rows, write_lines
from model_files import ADD, Model, write_npy

SIMD = ("run", "--backend", "simd")


def capped(*arguments, status=2):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))

    command = [ASSAY, *map(str, arguments)]
    done = subprocess.run(
        command, preexec_fn=cap, capture_output=True, text=True, timeout=120, check=False
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def tensor(kind, shape, count=None, lane=1, **more):
    return {"type": kind, "shape": shape, "values": [lane] * (count or math.prod(shape)), **more}


def line(op, *inputs, **more):
    return json.dumps({"op": op, "inputs": inputs, **more})


def int8(shape):
    return tensor("i8", shape, scale=1.0, zero_point=0)


INT8_OUT = [{"type": "i8", "scale": 1.0}]
LANES = '{"op":"tfl.sub","inputs":[{"type":"i8","shape":[1],"values":['
PAST_A_LIMIT = {
    "a shape that lies": (
        lambda: line("tfl.sub", tensor("i64", [2**31 - 1] * 3, count=2)),
        "does not match the 2 values given",
    ),
    "rank": (lambda: line("tfl.sub", tensor("i32", [1] * 65)), "rank 65 is past the limit of 64"),
    "extent": (lambda: line("tfl.sub", tensor("i32", [2**31, 0])), "from 0 to 2147483647"),
    "a huge broadcast": (
        lambda: line("tfl.sub", tensor("i32", [50000, 1]), tensor("i32", [1, 50000])),
        "i32[50000, 50000] is past the limit of 128 MiB",
    ),
    "a huge result of NaNs": (
        lambda: line(
            "tfl.sub", tensor("f32", [5000, 1], lane="nan"), tensor("f32", [1, 5000], lane="nan")
        ),
        "past the limit of 2^23",
    ),
    "a long convolution": (
        lambda: line(
            "tfl.conv_2d",
            int8([1, 400, 400, 1]),
            int8([1, 300, 300, 1]),
            None,
            attrs={"padding": "SAME"},
            outputs=INT8_OUT,
        ),
        "past the limit of 2^32 terms",
    ),
    "a long product": (
        lambda: line(
            "tfl.fully_connected", int8([8000, 100]), int8([8000, 100]), None, outputs=INT8_OUT
        ),
        "past the limit of 2^32 terms",
    ),
    "open brackets": (lambda: '{"op":' + "[" * 10**6, "nesting is past the limit of 32"),
    "a long line": (lambda: LANES + "1," * 2**26 + "1]}]}", "past the limit of 128 MiB of text"),
    "many inputs": (
        lambda: '{"op":"tfl.sub","inputs":[' + "null," * 20_000_000 + "null]}",
        "past the limit of 1024",
    ),
    "a long attribute": (
        lambda: line("tfl.strided_slice", attrs={"begin": [0] * (2**20 + 1)}),
        "past the limit of 1048576",
    ),
    "a deep map": (
        lambda: line("affine.simplify", attrs={"map": "(d0) -> " + "(" * 10**6}),
        "past the limit",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_case_past_a_limit(name):
    make, words = PAST_A_LIMIT[name]
    Path("big.jsonl").write_text(json.dumps(row_case(1)) + "\n" + make())
    message = capped(*SIMD, "--vectors", "big.jsonl")
    Path("big.jsonl").unlink()
    assert message.startswith("assay: big.jsonl:2: ")
    assert words in message


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (("eval",), "64 GiB"),
        ((*SIMD, "--shard", "1/2", "--vectors"), "64 GiB"),
        (("prove", "--pairs"), "64 GiB"),
        (("check", "--vectors", "rows.jsonl", "--results"), "64 GiB"),
        ((*SIMD, "--known"), "256 MiB"),
        ((*SIMD, "--require"), "256 MiB"),
        ((*SIMD, "--baseline"), "512 MiB"),
        ((*SIMD, "--model"), "512 MiB"),
        (("flatten",), "1 MiB"),
        (("prove", "(d0) -> (d0)"), "64 MiB"),
    ],
)
def test_a_file_past_its_limit(arguments, limit):
    rows()
    with Path("huge").open("wb") as sparse:
        sparse.truncate(1 << 40)
    message = capped(*arguments, "huge")
    Path("huge").unlink()
    assert message.startswith("assay: huge")
    assert f"past the limit of {limit}" in message


def test_a_map_past_a_limit():
    Path("deep.mlir").write_text("(d0) -> " + "(" * 10**6)
    assert "deep.mlir:1:" in capped("flatten", "deep.mlir")
    Path("long.mlir").write_text("(d0) -> (" + "d0, " * 30000 + "d0)")
    assert "past the limit" in capped("prove", "long.mlir", "long.mlir")


def test_a_map_with_too_many_variables_or_locals():
    names = ", ".join(f"d{n}" for n in range(257))
    assert "past the limit of 256 variables" in capped("flatten", f"({names}) -> (d0)")
    quotients = ", ".join(f"d0 floordiv {n}" for n in range(2, 1003))
    assert "past the limit of 1000 locals" in capped("flatten", f"(d0) -> ({quotients})")


def test_a_manifest_past_its_limit():
    Path("vectors").mkdir()
    with Path("vectors/manifest.json").open("wb") as sparse:
        sparse.truncate(1 << 30)
    message = capped(*SIMD, "--vectors", "vectors")
    assert "manifest.json: is past the limit of 512 MiB" in message


@pytest.mark.parametrize(
    ("part", "copies", "limit"),
    [("operators", 65537, "65536 layers"), ("buffers", 10**6, "1000000 tables")],
)
def test_a_model_past_a_limit(part, copies, limit):
    model = Model()
    x = model.input([1], [1])
    model.layer(ADD, [x, x], model.tensor([1], [1]))
    setattr(model, part, getattr(model, part) * copies)
    assert f"m.tflite: is past the limit of {limit}" in capped(*SIMD, "--model", model.write())


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("module {\n", "}\n"), ("[", "]"), ("tuple<", ">")],
    ids=["regions", "attributes", "types"],
)
@pytest.mark.parametrize("depth", [129, 10**6])
def test_mlir_that_is_nested_too_deep(opening, closing, depth):
    nest = opening * depth + closing * depth
    whole = nest if "module" in opening else f"module attributes {{my.nest = {nest}}} {{}}"
    Path("deep.mlir").write_text(whole)
    message = capped("prove", "deep.mlir", "--pass", "canonicalize")
    line = 129 if "module" in opening else 1
    assert f"deep.mlir:{line}: brackets are nested past the limit of 128" in message


def test_only_brackets_count_toward_the_nesting_of_mlir():
    many = "(" * 200
    bounds = ", ".join(["d0 <= 5"] * 200)
    attributes = f'my.text = "\\"{many}", my.set = affine_set<(d0) : ({bounds})>'
    function = f"func.func @f(%x: i8) -> i8 attributes {{{attributes}}} {{ return %x : i8 }}"
    Path("fine.mlir").write_text(f"// {many}\n" + "module {" * 120 + function + "}" * 120)
    capped("prove", "fine.mlir", "--pass", "canonicalize", status=0)


@pytest.mark.parametrize(
    ("arrays", "size", "words"),
    [(1, 2**28, 'array "0": is past the limit of 129 MiB'), (12, 10**8, "limit of 1024 MiB")],
)
def test_a_small_archive_of_huge_arrays(arrays, size, words):
    model = Model()
    x = model.input([1], [1])
    model.layer(ADD, [x, x], model.tensor([1], [1]))
    array = Path(write_npy("head.npy", [size], [])).read_bytes() + bytes(size)
    with zipfile.ZipFile("in.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(arrays):
            archive.writestr(f"{number}.npy", array)
    message = capped("eval", "--model", model.write(), "--input", "in.npz", "--out", "out")
    assert "in.npz" in message
    assert words in message


def test_small_witnesses_with_huge_results_do_not_pile_up():
    witness = json.loads(line("tfl.sub", int8([7000, 1]), int8([1, 7000]), outputs=INT8_OUT))
    entry = {"reason": "r", "op": "tfl.sub", "kind": "crash", "features": "rank>=2"}
    known = write_lines("known.jsonl", [entry | {"witness": witness}] * 100)
    assert "known.jsonl:3: the list of known failures is past" in capped(*SIMD, "--known", known)


def test_what_is_within_the_limits_runs_under_the_cap():
    many_keys = row_case(1) | {f"key {number}": 0 for number in range(300000)}
    long_number = json.loads(line("tfl.sub", *[tensor("f32", [1], lane="0." + "3" * 10**6)] * 2))
    large = write_lines("large.jsonl", [row_case(4_000_000), many_keys, long_number])
    capped(*SIMD, "--vectors", large, status=0)
    capped(*SIMD, "--jobs", 2, status=0)

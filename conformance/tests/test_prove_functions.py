"""`assay prove` on .mlir files."""

# A pair of functions reads best as one row.
# ruff: noqa: E501

import json
from pathlib import Path

import pytest
from harness import assay

STATUS = {"proved": 0, "refuted": 1, "unknown": 3, "disputed": 3, "refused": 2}


def function(signature, body, name="f"):
    """The last value of the body is returned."""
    lines = [line.strip() for line in body.split(";") if line.strip()]
    result = signature.rpartition("-> ")[2]
    last = lines.pop() if "=" not in lines[-1] else lines[-1].split()[0]
    return "\n".join(
        [f"func.func @{name}{signature} {{", *lines, f"return {last} : {result}", "}\n"]
    )


def proofs(*arguments, status):
    printed = assay("prove", *arguments, "--json", status=status).stdout
    return {one["id"]: one for one in map(json.loads, printed.splitlines())}


I8 = "(%x: i8, %y: i8) -> i8"
I64 = "(%x: i64, %y: i64) -> i64"
F32 = "(%x: f32, %y: f32) -> f32"
INDEX = "(%x: index, %y: index) -> index"
ROWS = "(%v: vector<2x3xi32>, %i: index) -> i32"
TRUTHS = "(%x: i1, %y: i1) -> i1"
MEMORY = "(%m: memref<i8>, %x: i8) -> i8"
MASKED = "(%v: vector<4xi8>, %m: vector<4xi1>) -> i8"
SUM = "vector.reduction <add>, %v : vector<4xi8> into i8"
MAP = "%r = affine.apply affine_map<(a)[b] -> ({})>(%x)[%y]"

# The verdict, a signature, and the two bodies.
PAIRS = {
    "drops-a-flag": ("proved", I8, "%r = arith.addi %x, %y overflow<nsw> : i8", "%r = arith.addi %y, %x : i8"),
    "adds-a-flag": ("refuted", I8, "%r = arith.addi %x, %y : i8", "%r = arith.addi %x, %y overflow<nuw> : i8"),
    "one-point": ("refuted", I64, "%x", "%k = arith.constant 7777777777777 : i64; %m = arith.muli %x, %k : i64; %c = arith.constant 123456789 : i64; %e = arith.cmpi eq, %m, %c : i64; %r = arith.select %e, %c, %x : i64"),
    "wide": ("proved", "(%x: i200) -> i200", "%r = arith.addi %x, %x : i200", "%c = arith.constant 1 : i200; %r = arith.shli %x, %c : i200"),
    "drops-a-division": ("proved", I8, "%q = arith.divui %x, %y : i8; %x", "%x"),
    "adds-a-division": ("refuted", I8, "%x", "%q = arith.divui %x, %y : i8; %x"),
    "select-hides-poison": ("refuted", TRUTHS, "%f = arith.constant false; %r = arith.select %x, %y, %f : i1", "%r = arith.andi %x, %y : i1"),
    "refines-poison": ("proved", I8, "%r = ub.poison : i8", "%x"),
    "plus-zero": ("refuted", F32, "%z = arith.constant 0.0 : f32; %r = arith.addf %x, %z : f32", "%x"),
    "plus-zero-nsz": ("proved", F32, "%z = arith.constant 0.0 : f32; %r = arith.addf %x, %z fastmath<nsz> : f32", "%x"),
    "adds-nsz": ("refuted", F32, "%r = arith.mulf %x, %y : f32", "%r = arith.mulf %x, %y fastmath<nsz> : f32"),
    "adds-reassoc": ("unknown", F32, "%r = arith.mulf %x, %y : f32", "%r = arith.mulf %x, %y fastmath<reassoc> : f32"),
    "drops-fast": ("proved", F32, "%r = arith.mulf %x, %y fastmath<fast> : f32", "%r = arith.mulf %y, %x : f32"),
    "reassociates": ("unknown", F32, "%s = arith.addf %x, %y fastmath<reassoc> : f32; %r = arith.subf %s, %y fastmath<reassoc> : f32", "%x"),
    "skips-a-rounding": ("refuted", F32, "%h = arith.truncf %x : f32 to f16; %r = arith.extf %h : f16 to f32", "%x"),
    "contracts": ("proved", F32, "%h = arith.truncf %x fastmath<contract> : f32 to f16; %r = arith.extf %h fastmath<contract> : f16 to f32", "%x"),
    "nan-bits": ("disputed", F32, "%x", "%o = arith.constant 1.0 : f32; %r = arith.mulf %x, %o : f32"),
    "least-remainder": ("disputed", I8, "%r = arith.constant 0 : i8", "%k = arith.constant -128 : i8; %m = arith.constant -1 : i8; %r = arith.remsi %k, %m : i8"),
    "index-width": ("disputed", INDEX, "%n = arith.index_cast %x : index to i32; %r = arith.index_cast %n : i32 to index", "%x"),
    "map": ("proved", INDEX, MAP.format("(a floordiv b) * b + a mod b"), "%x"),
    "wrong-map": ("refuted", INDEX, MAP.format("a ceildiv b"), MAP.format("a floordiv b + 1")),
    "map-lowered": ("refuted", INDEX, MAP.format("a floordiv 4"), "%c = arith.constant 4 : index; %r = arith.divsi %x, %c : index"),
    "transposed": ("proved", ROWS, "%r = vector.extract %v[1, %i] : i32 from vector<2x3xi32>", "%t = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>; %r = vector.extract %t[%i, 1] : i32 from vector<3x2xi32>"),
    "reshaped": ("refuted", ROWS, "%r = vector.extract %v[1, %i] : i32 from vector<2x3xi32>", "%t = vector.shape_cast %v : vector<2x3xi32> to vector<3x2xi32>; %r = vector.extract %t[%i, 1] : i32 from vector<3x2xi32>"),
    "scalable": ("refuted", "(%v: vector<[4]xi8>) -> vector<[4]xi8>", "%r = arith.muli %v, %v : vector<[4]xi8>", "%r = arith.addi %v, %v : vector<[4]xi8>"),
    "opaque": ("proved", I8, "%s = arith.addi %x, %y : i8; %r = math.absi %s : i8", "%s = arith.addi %y, %x : i8; %r = math.absi %s : i8"),
    "opaque-is-gone": ("unknown", I8, "%r = math.absi %x : i8", "%x"),
    "opaque-operands": ("unknown", I8, "%r = math.ctpop %x : i8", "%r = math.ctpop %y : i8"),
    "external-operands": ("refuted", I8, '%r = "my.op"(%x) : (i8) -> i8', '%r = "my.op"(%y) : (i8) -> i8'),
    "knows-a-range": ("unknown", I8, "%p = math.ctpop %x : i8; %k = arith.constant 9 : i8; %r = arith.minui %p, %k : i8", "%r = math.ctpop %x : i8"),
    "may-give-poison": ("unknown", I8, "%r = math.ctpop %x : i8", "%p = math.ctpop %x : i8; %k = arith.constant 1 : i8; %r = arith.xori %p, %k : i8"),
    "operand-moves-in": ("unknown", I8, "%z = arith.constant 0 : i8; %p = math.ipowi %x, %z : i8; %k = arith.constant 1 : i8; %r = arith.subi %p, %k : i8", "%z = arith.constant 0 : i8; %o = arith.constant 1 : i8; %r = math.ipowi %z, %o : i8"),
    "passes-poison-on": ("unknown", I8, "%r = math.absi %x : i8", "%r = math.absi %x : i8; %c = arith.cmpi slt, %x, %x : i8; %s = arith.select %c, %y, %r : i8"),
    "forwards-a-store": ("unknown", MEMORY, "memref.store %x, %m[] : memref<i8> %r = memref.load %m[] : memref<i8>; %r", "memref.store %x, %m[] : memref<i8> %r = memref.load %m[] : memref<i8>; %x"),
    "leaves-its-mask": ("unknown", MASKED, f"%r = vector.mask %m {{ {SUM} }} : vector<4xi1> -> i8", f"%s = {SUM}; %r = vector.mask %m {{ vector.yield %s : i8 }} : vector<4xi1> -> i8"),
    "may-be-empty": ("unknown", "(%t: tensor<?xi8>, %x: i8, %y: i8) -> i8", "%z = arith.xori %t, %t : tensor<?xi8>; %q = arith.divui %t, %z : tensor<?xi8>; %x", "%y"),
    "is-empty": ("proved", "(%s: tensor<0xi8>, %t: tensor<0xi8>) -> tensor<0xi8>", "%s", "%t"),
    "in-a-region": ("unknown", I8, "%c = arith.cmpi eq, %x, %y : i8; %r = scf.if %c -> i8 { scf.yield %x : i8 } else { scf.yield %y : i8 }", "%c = arith.cmpi eq, %x, %y : i8; %r = scf.if %c -> i8 { scf.yield %y : i8 } else { scf.yield %y : i8 }"),
    "a-region-excuses-nothing": ("unknown", I8, '"my.maybe"() ({ %z = arith.constant 0 : i8 %q = arith.divui %x, %z : i8 "my.end"() : () -> () }) : () -> (); %x', '"my.maybe"() ({ "my.end"() : () -> () }) : () -> (); %y'),
}  # fmt: skip


def write_pairs(names):
    for path, side in (("before.mlir", 2), ("after.mlir", 3)):
        functions = [function(PAIRS[name][1], PAIRS[name][side], f'"{name}"') for name in names]
        Path(path).write_text("// -----\n".join(functions))
    return "before.mlir", "after.mlir"


def test_each_pair_gets_its_verdict():
    found = proofs(*write_pairs(PAIRS), status=1)
    verdicts = {name[1:]: one["verdict"] for name, one in found.items()}
    assert verdicts == {name: pair[0] for name, pair in PAIRS.items()}
    assert "math.absi is not modelled" in found["@opaque-is-gone"]["reason"]


CALLER = "func.func @f(%x: i8) { call @g(%x) : (i8) -> () return }\n"
DECLARED = CALLER + "func.func private @g(i8)\n"
BLOB = function("() -> tensor<1xi8>", "%r = arith.constant dense_resource<r> : tensor<1xi8>")
BLOB += '{-# dialect_resources: {builtin: {r: "0x0100000001"}} #-}'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (DECLARED, DECLARED.replace("(i8)\n", "(i8 {llvm.zeroext})\n")),
        (DECLARED, DECLARED.replace("%x: i8", "%x: i8 {llvm.noundef}")),
        (DECLARED, CALLER + "func.func private @g(%x: i8) { return }"),
        (DECLARED, DECLARED + '"my.op"() : () -> ()'),
        (DECLARED, f"module attributes {{my.flag}} {{ {DECLARED} }}"),
        (BLOB, BLOB.replace('01"', '02"')),
    ],
)
def test_a_change_outside_the_bodies_is_not_proved(before, after):
    Path("before.mlir").write_text(before)
    Path("after.mlir").write_text(after)
    assay("prove", "before.mlir", "before.mlir", status=0 if before == DECLARED else 3)
    assay("prove", "before.mlir", "after.mlir", status=3)


def test_a_pass_may_know_the_callers_of_a_private_function():
    calls = function("() -> i8", "%k = arith.constant 1 : i8; %r = call @g(%k) : (i8) -> i8")
    Path("own.mlir").write_text("func.func private @g(%x: i8) -> i8 { return %x : i8 }\n" + calls)
    assert "not public" in proofs("own.mlir", "--pass", "sccp", status=3)["@g"]["reason"]


@pytest.mark.parametrize("name", ["drops-a-flag", "opaque-is-gone", "least-remainder"])
def test_the_status_follows_the_verdict(name):
    assay("prove", *write_pairs([name]), status=STATUS[PAIRS[name][0]])


def test_a_given_width_of_index_settles_a_dispute():
    files = write_pairs(["index-width"])
    assay("prove", *files, "--index-bits", 32)
    assay("prove", *files, "--index-bits", 64, status=1)


def test_a_counterexample_has_every_value_under_the_users_names():
    witness = proofs(*write_pairs(["skips-a-rounding"]), status=1)["@skips-a-rounding"]["witness"]
    assert [line["code"].split()[0] for line in witness["before"]] == ["%x:", "%y:", "%h", "%r"]
    assert (
        witness["before"][0]["value"]
        == witness["after"][0]["value"]
        != witness["before"][3]["value"]
    )


WRAPS = function("(%x: i8) -> i8", "%c = arith.constant 100 : i8; %a = arith.addi %x, %c overflow<nsw> : i8; %b = arith.addi %a, %c overflow<nsw> : i8", "wraps")  # fmt: skip
CRASHES = function("(%x: index) -> index", "%r = affine.apply #map()[%x]", "crashes")
FINE = function(I8, "%r = arith.subi %x, %x : i8", "fine")
SUITE = f"""\
// RUN: mlir-opt %s --split-input-file
#map = affine_map<()[s0] -> (((s0 ceildiv s0) ceildiv s0) ceildiv s0)>
{CRASHES}{FINE}
// -----
module @inner {{ {WRAPS} }}
"""


@pytest.mark.parametrize("release", [19, 22])
@pytest.mark.parametrize(
    "passes",
    [("cse", "canonicalize", "cse"), ("pass-pipeline=builtin.module(cse,canonicalize,cse)",)],
)
def test_a_crash_spares_the_other_functions_and_the_pass_is_named(release, passes):
    Path("suite.mlir").write_text(SUITE)
    tree = f"/usr/lib/llvm-{release}"
    found = proofs("suite.mlir", "--mlir-build", tree, "--pass", *passes, status=1)
    assert "SIGSEGV" in found["@crashes"]["reason"]
    assert (found["@crashes"]["pass"], found["@fine"]["verdict"]) == ("canonicalize", "proved")
    assert found["@inner::@wraps"]["line"] == SUITE.splitlines().index("// -----") + 2


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: "// -----\n" + text.rstrip(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_verdicts(saved):
    Path("saved.mlir").write_bytes(saved(f"// A comment.\n{FINE}// -----\n{WRAPS}").encode())
    found = proofs("saved.mlir", "--pass", "canonicalize", status=1)
    assert [one["verdict"] for one in found.values()] == ["proved", "refuted"]


@pytest.mark.parametrize("release", [19, 22])
def test_a_syntax_error_shows_its_place_and_the_rest_goes_on(release):
    Path("bad.mlir").write_text(f"{FINE}// -----\nfunc.func @g() {{\n  oops\n}}\n")
    tree = f"/usr/lib/llvm-{release}"
    done = assay("prove", "bad.mlir", "--mlir-build", tree, "--pass", "cse", status=2)
    assert "@fine: proved" in done.stdout
    assert "bad.mlir:7:3: error" in done.stderr


def test_what_cannot_be_asked_is_refused():
    Path("f.mlir").write_text(FINE)
    Path("none.mlir").write_text("func.func private @declared()\n")
    assert (
        "does not take these passes"
        in assay("prove", "f.mlir", "--pass", "no-such", status=2).stderr
    )
    assert "has no function" in assay("prove", "none.mlir", "--pass", "cse", status=2).stderr
    assert "two .mlir files" in assay("prove", "f.mlir", status=2).stderr


def test_a_function_past_a_limit_is_refused_and_the_rest_goes_on():
    long = ";".join(f"%v{i + 1} = arith.addi %v{i}, %v0 : i8" for i in range(10_001))
    shape = "vector<1024x1024xi8>"
    wide = function(f"(%v: {shape}) -> {shape}", f"%r = vector.transpose %v, [1, 0] : {shape} to {shape}", "wide")  # fmt: skip
    Path("large.mlir").write_text(function("(%v0: i8) -> i8", long, "long") + wide + FINE)
    found = proofs("large.mlir", "--pass", "cse", status=2)
    assert [one["verdict"] for one in found.values()] == ["refused", "refused", "proved"]


def test_what_lies_outside_functions_is_compared_too():
    for name, value in (("before", 1), ("after", 2)):
        Path(f"{name}.mlir").write_text(f"memref.global @g : memref<i8> = dense<{value}>\n{FINE}")
    assay("prove", "before.mlir", "before.mlir")
    assert "memref.global" in assay("prove", "before.mlir", "after.mlir", status=3).stdout


def test_integers_that_are_passed_in_halves_are_joined():
    Path("f.mlir").write_text(function(I64, "%r = arith.addi %x, %y : i64"))
    assay("prove", "f.mlir", "--pass", "arith-emulate-wide-int")


def test_an_assumption_narrows_the_points_of_a_map():
    within = "()[a, b] : (a >= 32, a <= 64, b >= 32, b <= 64)"
    quotient = "()[a, b] -> (b ceildiv a)"
    refuted = assay("prove", quotient, "()[a, b] -> (1)", "--assume", within, status=1).stdout
    a, b = (int(word.strip(",:")) for word in refuted.split()[4:8:3])
    assert 32 <= a < b <= 64
    assay("prove", "(i)[n] -> (i mod n)", "(i)[n] -> (i)", status=1)
    assay(
        "prove", "(i)[n] -> (i mod n)", "(i)[n] -> (i)", "--assume", "(i)[n] : (i >= 0, i <= n - 1)"
    )
    assay("prove", "(i) -> (i floordiv 8)", "(i) -> (2)", "--assume", "(i) : (i >= 16, i <= 23)")
    assay(
        "prove",
        "(i) -> (i floordiv 8)",
        "(i) -> (2)",
        "--assume",
        "(i) : (i >= 16, i <= 24)",
        status=1,
    )
    assay("prove", "(i, j) -> (i)", "(i, j) -> (j)", "--assume", "(i, j) : (i == j)")
    assay("prove", "(i) -> (i)", "(i) -> (0)", "--assume", "(i) : (i >= 1, i <= 0)", status=3)
    assay("prove", "(i) -> (i)", "(i) -> (0)", "--assume", "(i, j) : (i >= 1)", status=2)

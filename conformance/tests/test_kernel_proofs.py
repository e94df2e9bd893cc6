"""assay prove --kernel: what it proves, what it refutes, and what it will not claim."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ASSAY, IS_FULL, ROOT, SUB_KERNEL, assay, report_of, sample_of
from lxml import etree

sys.path.append(str(ROOT / "tools"))
from bare_kernels import TARGETS, kernel_arguments

DENSE = (ROOT / "conformance/tests/proofs/dense.c").read_text()
FEW_SHAPES = ("--filter", "*/1", "--filter", "*/*17")
SOME_SHAPES = () if IS_FULL else ("--filter", "*/*1")
ARITHMETIC = (
    *("tfl.add", "tfl.sub", "tfl.mul", "tfl.fully_connected", "tfl.conv_2d"),
    *("tfl.depthwise_conv_2d", "tfl.average_pool_2d", "tfl.max_pool_2d", "tfl.quantize"),
)
MOVES = (
    *("tfl.pad", "tfl.padv2", "tfl.concatenation", "tfl.transpose", "tfl.reshape", "tfl.split"),
    *("tfl.strided_slice", "tfl.gather", "tfl.slice", "tfl.space_to_depth"),
)


def dense(*edits, **places):
    source = DENSE
    for old, new in (*edits, *((f"/* {name.upper()} */", code) for name, code in places.items())):
        assert old in source
        source = source.replace(old, new)
    Path("dense.c").write_text(source)
    return ("prove", "--kernel", "dense.c", "--no-shrink", *FEW_SHAPES)


def place_of(code):
    lines = Path("dense.c").read_text().splitlines()
    return f"dense.c:{next(n for n, line in enumerate(lines, 1) if code in line)}"


def findings_in(report):
    (proof,) = report["proofs"]
    return proof["findings"]


# QUANTIZE's starter takes floats.
@pytest.mark.parametrize("op", sample_of(ARITHMETIC[:-1] + MOVES, 5))
def test_a_starter_is_proved(op):
    assay("init", "new", "--op", op)
    assay("prove", "--kernel", "new/kernel.c", "--type", "i8", *SOME_SHAPES)


OWN = [(op, variant) for op in (*ARITHMETIC, "tfl.strided_slice") for variant in TARGETS]


@pytest.mark.parametrize(("op", "variant"), sample_of(OWN[4:] + OWN[:4], 5))
def test_our_own_kernel_is_proved(op, variant):
    files = kernel_arguments(variant, [op], Path.cwd())
    has_16_bits = op in ("tfl.sub", "tfl.fully_connected") or op.endswith("conv_2d")
    types = ("--type", "i8", *(("--type", "i16") if has_16_bits else ()))
    assert (
        f"\nPROVED: {len(types) // 2} proved at "
        in assay("prove", *files, *types, *SOME_SHAPES).stdout
    )


def test_a_window_that_lies_wholly_in_the_padding_is_proved():
    files = kernel_arguments("helium", ["tfl.conv_2d"], Path.cwd())
    assay("prove", *files, "--filter", "tfl.conv_2d/i8/combinations/80")


def test_a_proof_says_what_it_is_about():
    printed, report = report_of(*dense(term="if (p.depth == 12345)\n++sum;"))
    assert "as clang 22" in printed
    assert f"{place_of('++sum')}: never runs" in printed
    (proof,) = report["proofs"]
    assert (report["verdict"], proof["verdict"], proof["findings"]) == ("pass", "proved", [])
    assert len(proof["shapes"]) > 20
    assert proof["shapes"][0] in Path("report/index.html").read_text()
    assert "tfl.fully_connected i8" in Path("report/summary.md").read_text()
    assert etree.parse("report/junit.xml").xpath("//testcase[@classname='proof'][not(*)]")


RARE_FLAWS = {
    "one accumulator": {"sum": "if (sum == 123456789) sum = -sum;"},
    "one accumulator, by one": {"sum": "if (sum == 1234567) --sum;"},
    "one multiplier": {"sum": "if (multiplier == 1234567891) ++multiplier;"},
    "one multiplier at one shift": {
        "level": "if (multiplier == 1518500224) if (p.shifts[c] == -27) level ^= 1;"
    },
    "one pair of offsets": {
        "level": "if (p.input_offset == 77 && p.output_offset == -41) level ^= 1;"
    },
    "one term": {"term": "if (x[i] == 37 && w[i] == -5 && p.input_offset == 11) ++sum;"},
    "one term of extremes": {
        "term": "sum += x[i] == -128 && w[i] == -128 && p.input_offset == -127;"
    },
    "one bound": {"level": "if (p.activation_max == 99 && level == 99) --level;"},
}


@pytest.mark.parametrize("name", RARE_FLAWS)
def test_a_rare_flaw_is_refuted_by_an_ordinary_case(name):
    printed, report = report_of(*dense(**RARE_FLAWS[name]), status=1)
    assert "value" in [one["kind"] for one in findings_in(report)]
    replay = shlex.split(re.search(r"replay: +assay (.*)", printed)[1])
    assert "\nFAIL tfl.fully_connected i8" in assay(*replay, status=1).stdout
    dense()
    assay(*replay)


def test_a_small_slip_before_the_last_rounding_is_refuted():
    right = "rescale(x1, p.input1_multiplier, p.input1_shift)"
    slip = right + " + (p.input1_multiplier == 1234567936)"
    Path("sub.c").write_text(SUB_KERNEL.replace(right, slip))
    _, report = report_of("prove", "--kernel", "sub.c", "--no-shrink", *FEW_SHAPES, status=1)
    assert "value" in [one["kind"] for one in findings_in(report)]


def test_a_counterexample_is_shrunk_and_replays_without_a_report():
    command = [word for word in dense(**RARE_FLAWS["one accumulator"]) if word != "--no-shrink"]
    replay = re.search(r"replay: +(.*)", assay(*command, status=1).stdout)[1]
    path = f"{Path(ASSAY).parent}:{os.environ['PATH']}"
    done = subprocess.run(replay, shell=True, env=os.environ | {"PATH": path}, check=False)
    assert done.returncode == 1


def test_parameters_that_no_scales_give_are_said_to_be_so():
    flaw = (
        "if (p.activation_min == -100 && p.activation_max == 9 && p.output_offset == 3) level = 3;"
    )
    (finding,) = findings_in(report_of(*dense(level=flaw), status=1)[1])
    assert "the compiled kernel fails" in finding["replay"]
    assert "no scales were found" in finding["replay"]
    assert "activation_min = -100" in finding["replay"]


BREACHES = {
    "a read past the end": ("bounds", {"term": "sum += w[i + 1] * 0;"}),
    "a rare read past the end": (
        "bounds",
        {"sum": "if (sum == 424242) (void)*(volatile int8_t*)(w + 99999);"},
    ),
    "a write to an input": ("bounds", {"term": "*(volatile int8_t*)w = *w;"}),
    "past a local array": ("bounds", {"sum": "volatile int32_t two[2]; two[c == 2 ? 2 : 0] = 0;"}),
    "unset scratch": ("unset", {"sum": "sum += *(int8_t*)assay_scratch(call, 1, 1) * 0;"}),
    "an unset variable": (
        "unset",
        {"sum": "int32_t spare; if (sum != 5) spare = 0; sum += spare;"},
    ),
    "a copy of unset scratch": (
        "unset",
        {"sum": "char one; __builtin_memcpy(&one, assay_scratch(call, 1, 1), 1);"},
    ),
    "scratch that one arm left unset": (
        "unset",
        {"sum": "char* s = assay_scratch(call, 1, 1); if (sum != 5) *s = 0; sum += *s * 0;"},
    ),
    "a read before a refusal": (
        "bounds",
        {"start": 'if (x[0] == 42) return (void)(x[99999] + 1), assay_exclude(call, "a");'},
    ),
    "after its block": (
        "bounds",
        {"sum": "volatile int* at; { int own = 0; at = &own; } *at = 1;"},
    ),
    "after an array's block": (
        "bounds",
        {"sum": "volatile int* at; { int own[c + 1]; at = own; } *at = 1;"},
    ),
    "a shift by a wide count": (
        "shift",
        {"sum": "sum += (int)(0U << ((int64_t)(sum == 12) << 32));"},
    ),
    "a constant division by 0": (
        "undefined",
        {"sum": "if (sum == 12) { volatile int none = 1 / 0; }"},
    ),
    "an overflow": ("overflow", {"sum": "sum = sum + 1 - 1;"}),
    "an oversized shift": (
        "shift",
        {"sum": "sum += (int32_t)(0U >> (1 - p.shifts[c] / 31 * 31));"},
    ),
}


@pytest.mark.parametrize("name", BREACHES)
def test_a_breach_has_its_line_and_is_no_wrong_value(name):
    kind, places = BREACHES[name]
    one_element = ('"i8",', '"i8", .limits = "elements<=8",')
    _, report = report_of(*dense(one_element, **places), status=1)
    found = {(one["kind"], one["place"]) for one in findings_in(report)}
    assert found == {(kind, place_of(*places.values()))}
    assert report["proofs"][0]["right_values"]


def test_an_overflow_traps_on_its_case_and_reads_back():
    _, report = report_of(*dense(**BREACHES["an overflow"][1]), status=1)
    (finding,) = findings_in(report)
    assert finding["replay"] == "a build with clang's checks traps"
    assert "2147483647" in assay("explain", finding["file"]).stdout
    assert etree.parse("report/junit.xml").xpath("//failure[@type='refuted']")
    assay("report", "report", "--out", "again", status=1)
    assert finding["place"] in Path("again/index.html").read_text()


UNKNOWNS = {
    "sitofp": {"sum": "sum = (int32_t)(double)sum;"},
    "calls rand": {"sum": "int rand(void); sum += rand() < 0;"},
    "an address that depends on the data": {
        "term": "static const int8_t none[256]; sum += none[x[i] + 128];"
    },
    "own scale or zero point": {"sum": "sum += call->inputs[0].zero_points[0] + p.input_offset;"},
    "the attribute activation": {"sum": "sum += *assay_attr_text(call, \"activation\") == 'X';"},
    "an earlier call": {"sum": "static int32_t calls; sum += calls == 1000000000; calls |= 1;"},
    "assembly that is not for 32-bit Arm": {"sum": '__asm__("mov %1, %0" : "+r"(sum) : "r"(sum));'},
}


@pytest.mark.parametrize("words", UNKNOWNS)
def test_unknown_names_the_construct_and_its_line(words):
    printed = assay(*dense(**UNKNOWNS[words]), status=3).stdout
    assert re.search(rf"{place_of(*UNKNOWNS[words].values())}: it .*{words}", printed)
    assert "\nUNKNOWN: 1 unknown" in printed


def test_an_arm_instruction_without_a_model_is_named():
    command = (*dense(sum='__asm__ volatile("nop");'), "--target", "cortex-m4")
    assert "the instruction nop" in assay(*command, status=3).stdout


def test_what_a_library_defines_is_unknown_even_beside_a_weak_definition():
    Path("fast.c").write_text("int same(int x) { return x - (x == 1234567); } int zero;")
    subprocess.run(["cc", "-c", "fast.c"], check=True)
    weak = (
        "static assay_status",
        "__attribute__((weak)) int same(int x) { return x; }\n" + "static assay_status",
    )
    assay(*dense(weak, sum="sum = same(sum);"))
    for code, name in (("sum = same(sum);", "same"), ("extern int zero; sum += zero;", "zero")):
        printed = assay(*dense(weak, sum=code), "--kernel", "fast.o", status=3).stdout
        assert re.search(rf"{place_of(code)}: it .* {name}\b", printed)


def test_values_that_a_kernel_excludes_are_named_as_not_checked():
    excluding = 'if (p.input_offset == 5) return assay_exclude(call, "another offset");'
    assert "not checked: the values that it declines" in assay(*dense(start=excluding)).stdout
    assay(*dense(start=excluding.replace("exclude", "reject")), status=1)


def test_a_spent_budget_is_unknown():
    assert "within the budget" in assay(*dense(), "--budget", 1000, status=3).stdout


LOOP = "for (int32_t i = 0; i < p.depth; ++i)"
TERM = "sum += (x[i] + p.input_offset) * w[i];"
IDIOMS = {
    "zeros skipped": (TERM, "if (w[i] == 0) continue;" + TERM),
    "a choice of references": (
        "if (level < p.activation_min) level = p.activation_min;",
        "level = *(level < p.activation_min ? &p.activation_min : &level);",
    ),
    "a path for one multiplier": (
        "(int64_t)raised * multiplier",
        "(multiplier == 1 << 30 ? raised * ((int64_t)1 << 30) : (int64_t)raised * multiplier)",
    ),
    "a product of magnitudes": (
        "(int64_t)raised * multiplier",
        "(raised < 0 ? -(-(int64_t)raised * multiplier) : (int64_t)raised * multiplier)",
    ),
    "scratch that is read only where it was set": (
        "/* SUM */",
        "if (row + c == 0) { char* s = assay_scratch(call, 1, 1); if (!s) return ASSAY_OK;"
        "if (sum > 5) *s = 0; if (sum > 9) sum += *s; *s = 0; sum += *s; }",
    ),
    "a switch on data": (
        "/* LEVEL */",
        "switch (level & 3) { case 1: level ^= 0; case 2: break; }",
    ),
    "a byte in each lane": ("x[i] +", "(int8_t)((uint8_t)x[i] * 0x01010101U >> 16) +"),
    "peeled until aligned": (
        LOOP,
        f"int32_t i = 0; for (; i < p.depth && (uintptr_t)(x + i) % 2 != 0; ++i) {TERM}"
        "for (; i < p.depth; ++i)",
    ),
}


@pytest.mark.parametrize("name", IDIOMS)
def test_a_common_idiom_is_proved(name):
    assay(*dense(IDIOMS[name]))


def test_a_flaw_at_some_addresses_is_refuted():
    assay(*dense(level="level ^= ((uintptr_t)x & 3) == 3;"), status=1)


@pytest.mark.parametrize("target", sample_of(["host", "cortex-m0", "cortex-m55", "rv32"], 3))
def test_the_shapes_reach_a_fast_path_that_few_of_them_take(target):
    flaw = "if (p.depth % 16 == 7 && p.depth > 40 && c == 2 && sum == 1234567) sum = 0;"
    (finding,) = findings_in(report_of(*dense(sum=flaw)[:4], "--target", target, status=1)[1])
    assert finding["kind"] == "value"


def test_a_kernel_that_fails_a_test_is_not_proved():
    flaw = "level ^= call->inputs[1].count > 500000;"
    printed, report = report_of(*dense(level=flaw)[:4], status=1)
    (finding,) = findings_in(report)
    assert (finding["kind"], report["proofs"][0]["right_values"]) == ("test", False)
    assert "at a shape that is not proved" in printed
    replay = shlex.split(re.search(r"replay: +assay (.*)", printed)[1])
    assay(*replay, status=1)


def test_a_function_whose_tests_were_cut_short_is_not_proved():
    hang = (
        "static assay_status hang(assay_call* call) {"
        " while (!__has_feature(undefined_behavior_sanitizer)) (void)*(volatile char*)call;"
        " return run(call); }"
    )
    entry = '{{"tfl.fully_connected", {0}, "i8", .prepared = true, .function = "{0}"}}'
    entries = f"static const assay_op all[] = {{{entry.format('run')}, {entry.format('hang')}}};"
    two_functions = (
        ("const assay_backend", hang + entries + "const assay_backend"),
        ("&entry, .op_count = 1", "all, .op_count = 2"),
    )
    _, report = report_of(*dense(*two_functions), "--timeout", 1, status=1)
    verdicts = {proof["function"]: proof["verdict"] for proof in report["proofs"]}
    assert verdicts == {"run": "unknown", "hang": "refuted"}


def test_a_binary_that_differs_from_its_source_is_not_proved():
    # Only the reading for the proof has clang's checks.
    flaw = "level ^= !__has_feature(undefined_behavior_sanitizer);"
    assert "at a shape that is proved" in assay(*dense(level=flaw), status=1).stdout


def test_a_fast_path_for_one_parameter_is_followed():
    fast = f"if (p.input_offset == 0) {LOOP} sum += x[i] * w[i]{{}}; else {LOOP}"
    assay(*dense((LOOP, fast.format(""))))
    assay(*dense((LOOP, fast.format(" + (i == 2)"))), status=1)


def test_limits_narrow_the_parameters():
    unbounded = ("p.activation_min", "-128"), ("p.activation_max", "127")
    assay(*dense(*unbounded), status=1)
    assay(*dense(*unbounded, ('"i8",', '"i8", .limits = "activation=0",')))


def test_a_limit_on_the_ratio_narrows_the_shifts():
    never_left = ("x * (1 << (shift + right))", "x")
    limit = '"i8", .limits = "greatest_ratio<={}",'
    assay(*dense(never_left, ('"i8",', limit.format(-2))))
    assay(*dense(never_left, ('"i8",', limit.format(0))), status=1)


def test_the_reference_follows_the_profile():
    assay(*dense(), "--profile", "single-rounding", status=1)
    once = "(int32_t)(((int64_t)x * multiplier + ((int64_t)1 << (30 - shift))) >> (31 - shift))"
    edit = ("  const int32_t right =", f"  return {once};\n  const int32_t right =")
    assay(*dense(edit), "--profile", "single-rounding")


def test_a_kernel_that_works_in_place_is_proved_so_too():
    Path("copy.c").write_text("""#include <assay/kit.h>
        static assay_status run(assay_call* call) {
          const int8_t* x = call->inputs[0].data;
          int8_t* y = call->outputs[0].data;
          for (size_t i = 0; i < call->outputs[0].count; ++i) { y[i] = 0; y[i] |= x[i]; }
          return ASSAY_OK;
        }
        static const assay_op op = {"tfl.reshape", run, "i8", NULL, true, .in_place = IN_PLACE};
        const assay_backend my_backend = {"copy", &op, 1};""")
    assay("prove", "--kernel", "copy.c", "--cflags=-DIN_PLACE=0")
    assay("prove", "--kernel", "copy.c", "--cflags=-DIN_PLACE=1", "--no-shrink", status=1)


def test_an_op_that_proofs_do_not_cover_is_no_pass():
    assay("init", "new", "--op", "tfl.softmax")
    printed = assay("prove", "--kernel", "new/kernel.c", status=3).stdout
    assert "Not proved, since proofs do not cover this op: tfl.softmax." in printed
    assay(*dense(), "--op", "tfl.add", status=2)


@pytest.mark.skipif(not os.environ.get("ASSAY_MODELS"), reason="ASSAY_MODELS is not set")
def test_a_model_gives_its_layers_shapes():
    model = Path(os.environ["ASSAY_MODELS"], "hello_world_int8.tflite")
    command = (*dense()[:4], "--model", model)
    shapes = report_of(*command)[1]["proofs"][0]["shapes"]
    assert sorted(re.search(r"w (\[.*?\])", one)[1] for one in shapes) == [
        "[1, 16]",
        "[16, 16]",
        "[16, 1]",
    ]
    dense(sum="if (p.depth == 16 && c == 15 && sum == 1000) sum = 0;")
    assay(*command, status=1)


def test_the_verdicts_do_not_depend_on_the_jobs():
    assay("init", "new", "--op", "tfl.mul,tfl.quantize,tfl.max_pool_2d")
    command = ("prove", "--kernel", *Path("new").glob("[kt]*.c"), *FEW_SHAPES, "--type", "i8")
    proofs = [json.dumps(report_of(*command, "--jobs", jobs)[1]["proofs"]) for jobs in (1, 3)]
    assert proofs[0] == proofs[1]


def test_what_a_proof_cannot_read_is_refused():
    assert "through clang" in assay(*dense(), "--cc", "gcc", status=2).stderr
    subprocess.run(["cc", "-c", "dense.c", f"-I{ROOT}/conformance/kit/include"], check=True)
    assert "needs the kernel's sources" in assay("prove", "--kernel", "dense.o", status=2).stderr

"""--kernel: from a user's files to a verdict, and what their source lets assay do besides."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import IS_FULL, ROOT, SUB_KERNEL, assay, report_of, rows, write_lines

STARTER = (ROOT / "conformance/templates/derived/tfl.add.c").read_text()
STORE = "    y[i] = (int8_t)clamp(unclamped, p->activation_min, p->activation_max);\n"
TINY = ("--suite", "tiny")
COMPILERS = ["gcc", "clang-22"]


def kernel(after_the_store="", head="", name="kernel.c"):
    assert STORE in STARTER
    Path(name).write_text(head + STARTER.replace(STORE, f"{STORE}    {after_the_store}\n"))
    return ("--kernel", f"./{name}")


@pytest.mark.parametrize(
    ("target", "compiler"),
    [("host", "gcc"), ("host", "clang-22"), ("cortex-m55", "clang-22"), ("rv32", "clang-22")],
)
def test_one_command_gives_a_verdict(target, compiler):
    flags = ("--target", target, "--cc", compiler, *TINY)
    assay("run", *kernel("y[i] += SLIP;"), "--cflags=-DSLIP=0", *flags)
    _, report = report_of("run", "--kernel", "kernel.c", "--cflags=-DSLIP=1", *flags, status=1)
    assay(*shlex.split(report["groups"][0]["smallest"]["replay"])[1:], "--no-shrink", status=1)


def test_the_cache_goes_by_content():
    Path("cc").write_text('#!/bin/sh\necho "$@" >> calls\nexec gcc "$@"\n')
    Path("cc").chmod(0o755)
    for folder in ("first", "second"):
        Path(folder).mkdir()
    header = Path("second/slip.h")
    header.write_text("#define SLIP 0\n")
    files = kernel("y[i] += SLIP;", head="#include <slip.h>\n")
    run = ("run", *files, "--cc", "./cc", "--cflags=-Ifirst -Isecond", *TINY, "--no-shrink")

    def compilations(status):
        Path("calls").write_text("")
        assay(*run, status=status)
        return Path("calls").read_text().count(" -c ")

    assert compilations(0) > 1
    Path("kernel.c").touch()
    assert compilations(0) == 0
    before = header.stat()
    header.write_text("#define SLIP 1\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert compilations(1) == 1
    Path("first/slip.h").write_text("#define SLIP (1 - 1)\n")
    assert compilations(0) == 1


def test_the_cache_sees_what_the_assembler_includes():
    head = '__asm__(".data; slip: .incbin \\"slip.bin\\"; .text"); extern char slip;\n'
    run = ("run", *kernel("y[i] += slip;", head), *TINY, "--no-shrink")
    for slip in (0, 1):
        Path("slip.bin").write_bytes(bytes([slip]))
        assay(*run, status=slip)


def test_a_kernel_that_excludes_misaligned_buffers_is_judged_on_the_aligned_ones():
    excluding = (
        "if (call->outputs[0].count == 17 && (uintptr_t)call->outputs[0].data % 64 != 0)"
        ' return assay_exclude(call, "that the output is aligned");'
    )
    run = ("run", "--kernel", "sub.c", "--filter", "*/lengths/*", "--no-shrink")
    for slip in (0, 1):
        store = f"y[i] = (int8_t)(w ^ ({slip} && call->outputs[0].count == 17)); {excluding}"
        Path("sub.c").write_text(SUB_KERNEL.replace("y[i] = (int8_t)w;", store))
        assay(*run, status=slip)


def test_another_answer_to_a_disputed_case_hides_no_crash_of_a_second_function():
    Path("two.c").write_text("""#include <assay/kit.h>
        static assay_status differ(assay_call* call) {
          for (size_t i = 0; i < call->outputs[0].count; ++i)
            ((int8_t*)call->outputs[0].data)[i] = 0;
          return ASSAY_OK;
        }
        static assay_status crash(assay_call* call) {
          if (call->outputs[0].count == 2) __builtin_trap();
          return differ(call);
        }
        static const assay_op ops[] = {{"tfl.sub", differ, "i8", .function = "differ"},
                                       {"tfl.sub", crash, "i8", .function = "crash"}};
        const assay_backend my_backend = {"two", ops, 2};""")

    def case(scale, *values):
        a, b = ({"type": "i8", "shape": [len(values)], "scale": 1} for _ in range(2))
        inputs = [a | {"values": values}, b | {"values": [0] * len(values)}]
        return {"op": "tfl.sub", "inputs": inputs, "outputs": [{"type": "i8", "scale": scale}]}

    cases = write_lines("cases.jsonl", [case(1, 0), case(1e-6, 5, 6)])
    run = ("run", "--kernel", "two.c", "--vectors", cases, "--no-shrink")
    _, report = report_of(*run, status=1)
    assert [failure["kind"] for failure in report["failures"]] == ["crash"]
    Path("report/known.jsonl").rename("known.jsonl")
    assay(*run, "--known", "known.jsonl")


def test_the_compilers_messages_are_shown_as_they_are():
    Path("broken.c").write_text("int f(void) {\n  return undeclared;\n}\n")
    own = subprocess.run(["cc", "-c", "broken.c"], capture_output=True, text=True, check=False)
    assert own.stderr in assay("run", "--kernel", "broken.c", status=2).stderr
    Path("empty.c").write_text("int nothing;\n")
    assert "my_backend" in assay("run", "--kernel", "empty.c", status=2).stderr


def test_names_and_flags_stay_text():
    Path("my folder").mkdir()
    Path("my folder/a.h").write_bytes(b"\xef\xbb\xbf#define SLIP 0\r\n")
    files = kernel("y[i] += SLIP;", head="#include <a.h>\n", name="-a $(touch ran) 'b.c")
    assay("run", *files, "--cflags=-I'my folder' -DX=`touch${IFS}ran`;", *TINY)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give --kernel FILE or --backend B"),
        (("--kernel", "kernel.h"), "--cflags=-IFOLDER"),
        (("--kernel", "missing.c"), "missing.c: cannot read"),
        (("--kernel", "kernel.c", "--backend", "simd"), "excludes"),
        (("--backend", "simd", "--target", "rv32"), "requires --kernel"),
        (("--kernel", "kernel.c", "--target", "cortex-m5"), "did you mean"),
        (("--kernel", "kernel.c", "--target", "rv32", "--coverage"), "for --target host"),
        (("--kernel", "kernel.c", "--adapter", "cmsis_nn"), 'did you mean "cmsis-nn"'),
        (("--kernel", "kernel.c", "--cc", "no-such-cc"), "no-such-cc"),
    ],
)
def test_a_mistake_in_the_command_is_named(arguments, message):
    kernel()
    assert message in assay("run", *arguments, status=2).stderr


def test_a_boards_stack_can_grow_and_a_fault_names_its_line():
    deep = kernel("volatile int8_t deep[20000]; deep[0] = deep[19999] = 0; y[i] += deep[0];")
    run = ("run", "--target", "cortex-m4", *TINY, "--no-shrink")
    assert "stack overrun" in assay(*run, *deep, status=1).stdout
    assay(*run, *deep, "--stack", 32768)
    stray = assay(*run, *kernel("(void)((const volatile int8_t*)a)[count];"), status=1)
    assert " at kernel.c:" in stray.stdout


@pytest.mark.parametrize("target", ["cortex-m0", "cortex-m55", "rv32"])
def test_an_abort_on_a_board_names_its_line_and_the_run_goes_on(target):
    files = kernel("if (count % 2 == 0) abort();", head="#include <stdlib.h>\n")
    line = Path("kernel.c").read_text().splitlines().index("    if (count % 2 == 0) abort();") + 1
    run = ("run", *files, "--target", target, *TINY, "--no-shrink")
    _, report = report_of(*run, status=1)
    assert {one["cause"] for one in report["failures"]} == {"called abort"}
    assert f"kernel.c:{line}" in report["groups"][0]["smallest"]["detail"]
    assert report["summary"]["passed"] > 3


@pytest.mark.parametrize("compiler", COMPILERS)
def test_sanitizers_see_what_the_values_do_not_show(compiler):
    files = kernel("volatile int32_t wide = INT32_MAX; wide += (int32_t)count;")
    assay("run", *files, "--cc", compiler, *TINY)
    run = ("run", *files, "--cc", compiler, *TINY, "--sanitize", "--no-shrink")
    assert "signed integer overflow" in assay(*run, status=1).stdout


@pytest.mark.parametrize(
    ("target", "register", "has_floats"),
    [
        ("host", "r15" if os.uname().machine == "x86_64" else "x28", True),
        ("cortex-m0", "r11", False),
        ("cortex-m4", "r11", True),
        ("cortex-m55", "r11", True),
        ("rv32", "s11", False),
    ],
)
def test_the_calling_convention_is_checked(target, register, has_floats):
    source = ROOT / "conformance/tests/backends/clobbering.c"
    run = ("run", "--kernel", source, "--target", target, "--vectors", rows(), "--no-shrink")
    _, report = report_of(*run, status=1)
    expected = {"row/7": f"did not preserve {register}"}
    if has_floats:
        expected["row/9"] = "did not preserve the floating-point mode"
    assert {one["id"]: one["cause"] for one in report["failures"]} == expected


@pytest.mark.parametrize(
    ("machine", "register"), [("aarch64", "x28"), ("riscv64", "s11")], ids=["aarch64", "riscv64"]
)
def test_the_calling_convention_is_checked_on_other_hosts(machine, register):
    kit = ROOT / "conformance/kit"
    sources = [ROOT / "conformance/tests/backends/clobbering.c", *kit.glob("src/*.c")]
    sources += [kit / "main/main.c", kit / "host/stdio_port.c"]
    compiler = f"{machine}-linux-gnu-gcc"
    subprocess.run([compiler, "-O1", "-static", f"-I{kit}/include", *sources], check=True)
    run = ("run", "--backend", f"exec:qemu-{machine} ./a.out", "--vectors", rows(), "--no-shrink")
    _, report = report_of(*run, status=1)
    assert [one["cause"].removeprefix("did not preserve ") for one in report["failures"]] == [
        register,
        "the floating-point mode",
    ]


FLAWS = {
    "branches": "if (p->input1_offset == 37 && p->input2_offset == -91 && a[i] == 53) y[i] ^= 1;",
    "no branch": "y[i] ^= (p->input1_offset == 37) & (p->input2_offset == -91) & (a[i] == 53);",
    "count, sum": "if (count == 389 && p->input1_offset + p->output_offset == 171) y[i] ^= 1;",
}


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_campaign_follows_the_kernels_comparisons(flaw, compiler):
    campaign = ("fuzz", *kernel(FLAWS[flaw]), "--cc", compiler, "--seed", 1, "--fail-fast")
    _, report = report_of(*campaign, "--cases", 20000, status=1)
    assert report["campaign"]["guided"] > 0
    assay(*shlex.split(report["groups"][0]["smallest"]["replay"])[1:], "--no-shrink", status=1)


def test_a_blind_campaign_misses_that_flaw():
    kernel(FLAWS["branches"])
    subprocess.run(["cc", "-O2", "-c", f"-I{ROOT}/conformance/kit/include", "kernel.c"], check=True)
    cases = 300_000 if IS_FULL else 10_000
    _, report = report_of("fuzz", "--kernel", "kernel.o", "--seed", 1, "--cases", cases)
    assert "guided" not in report["campaign"]


def test_a_guided_campaign_repeats_whatever_the_jobs():
    campaign = ("fuzz", *kernel(FLAWS["branches"]), "--seed", 2, "--cases", 600)
    reports = [report_of(*campaign, "--jobs", jobs, status=1)[1] for jobs in (1, 3)]
    for key in ("summary", "failures"):
        assert reports[0][key] == reports[1][key]
    assert reports[0]["groups"][0]["ids"] == reports[1]["groups"][0]["ids"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_coverage_names_what_no_case_reached(compiler):
    files = kernel("if (count == 12345)\n      y[i] = (int8_t)(count < 2 /* <b> */);")
    line = Path("kernel.c").read_text().splitlines().index("    if (count == 12345)") + 1
    run = ("run", *files, "--cc", compiler, "--suite", "smoke", "--coverage")
    text, report = report_of(*run)
    missed = [one.strip() for one in text.splitlines() if "kernel.c:" in one]
    assert missed == [
        f"kernel.c:{line}: 1 of 2 branches is never taken: if (count == 12345)",
        f"kernel.c:{line + 1}: never runs: y[i] = (int8_t)(count < 2 /* <b> */);",
    ]
    assert f"DA:{line + 1},0" in Path("report/coverage.info").read_text().splitlines()
    page = Path("report/index.html").read_text()
    assert "count == 12345" in page
    assert "<b>" not in page

    for shard in (1, 2):
        assay(*run, "--shard", f"{shard}/2", "--report", f"shard{shard}")
    assay("report", "shard1", "shard2", "--out", "whole")
    assert json.loads(Path("whole/report.json").read_text())["coverage"] == report["coverage"]


def test_a_case_that_does_not_gate_covers_nothing():
    files = kernel()
    empty = {"type": "i8", "shape": [0], "scale": 1, "values": []}
    case = {
        "id": "empty",
        "op": "tfl.add",
        "inputs": [empty, empty],
        "outputs": [{"type": "i8", "scale": 1}],
    }
    Path("empty.jsonl").write_text(json.dumps(case))
    run = ("run", *files, "--vectors", "empty.jsonl", "--coverage")
    assert "The cases reached 0 of" in assay(*run, status=2).stdout
    assert "The cases reached 0 of" not in assay(*run, "--gate", "disputed").stdout


@pytest.mark.parametrize("target", ["host", "port"])
def test_init_takes_several_ops(target):
    ops = ["tfl.add", "tfl.fully_connected", "tfl.max_pool_2d"]
    assay("init", "mine", "--op", ",".join(ops[:2]), "--op", ops[2], "--target", target)
    sources = [
        one for one in Path("mine").glob("*.c") if one.name not in ("main.c", "assay_port.c")
    ]
    _, report = report_of("run", "--kernel", *sources, *TINY)
    assert {row["op"] for row in report["by_type"] if row["passed"]} == set(ops)
    if target == "host":
        subprocess.run(["cmake", "-S", "mine", "-B", "build"], check=True)
        subprocess.run(["cmake", "--build", "build"], check=True)
        assay("run", "--backend", "exec:build/backend", *TINY)
    else:
        subprocess.run(["cc", "-Imine/include", "-r", *Path("mine").glob("*.c")], check=True)

"""A user's own kernel: `assay init`, firmware that goes wrong, the port and the C export."""

import re
from pathlib import Path

import pytest
from harness import BUILD, assay, report_of, row_case, rows, write_lines
from projects import HEADLESS, QEMU, STRICT, configure, firmware, flash_of, starter_source, succeed

BREAKS = {
    "tfl.sub": ("high < 0 ? -((half - high) >> -shift) : ", ""),
    "tfl.strided_slice": ("index < 0 ? index + extent : index", "index"),
    "arith.subf": ("a[i] - b[i]", "-(b[i] - a[i])"),
    "vector.extractelement": ("position < length ? position", "position < length - 1 ? position"),
}
INT8_BREAKS = {
    "tfl.logistic": ("p->input_offset", "0"),
    "tfl.pad": ("p->output_offset", "0"),
    "tfl.add": BREAKS["tfl.sub"],
    "tfl.mul": ("high < 0 ? -((half - high) >> right) : ", ""),
    "tfl.conv_2d": ("p->shifts[c]", "p->shifts[0]"),
    "tfl.depthwise_conv_2d": ("c / (filter.c / in.c)", "c % in.c"),
    "tfl.fully_connected": ("* sizeof *sums,", "* sizeof *sums - 1,"),
    "tfl.average_pool_2d": ("-rest >= divisor", "-rest > divisor"),
    "tfl.max_pool_2d": ("unclamped = -128", "unclamped = 0"),
    "tfl.reshape": (" * y->element_size", ""),
    "tfl.softmax": ("share > 255 ? 127 : ", ""),
    "tfl.quantize": ("fraction <= -0.5F", "fraction < -0.5F"),
    "tfl.dequantize": ("x[i] + p->input_offset", "(int8_t)(x[i] + p->input_offset)"),
}


def break_kernel(path, op):
    right = Path(path).read_text()
    old, new = (BREAKS | INT8_BREAKS)[op]
    assert old in right
    Path(path).write_text(right.replace(old, new))


@pytest.mark.parametrize(
    ("op", "target"), [*((op, "host") for op in BREAKS), ("tfl.sub", "cortex-m55")]
)
def test_a_new_project_passes_and_fails_once_it_is_broken(op, target):
    assert "my kernel/kernel.c" in assay("init", "my kernel", "--op", op, "--target", target).stdout
    configure("my kernel")
    check = ("cmake", "--build", "my kernel/build", "--target", "check")
    assert "\nPASS: " in succeed(*check)
    break_kernel("my kernel/kernel.c", op)
    assert f"\nFAIL {op} " in succeed(*check, status=1)


@pytest.mark.parametrize("op", INT8_BREAKS)
def test_each_int8_starter_passes_and_fails_once_it_is_broken(op):
    assay("init", "port", "--op", op, "--target", "port")
    succeed("cc", "-fsyntax-only", *STRICT, "port/assay_port.c")
    assay("init", "new", "--op", op, "--target", "host")
    # The kit is linked as it was built: compiling it for each op would take most of the time.
    kit = ("-Inew/assay/include", f"-L{BUILD}/lib", "-lassay_kit")
    build = ("cc", "-O1", "new/kernel.c", "new/main.c", *kit, "-o", "backend")
    run = ("run", "--backend", "exec:./backend", "--op", op, "--suite", "smoke")
    succeed(*build)
    assay(*run, "--gate", "disputed")
    break_kernel("new/kernel.c", op)
    succeed(*build)
    assay(*run, "--no-shrink", status=1)


LONG_KERNEL = r"""
#include <assay/kit.h>
static assay_status run(assay_call* call) {
  const size_t count = call->outputs[0].count;
  size_t turns = count * 1000000;
  if (!assay_scratch(call, 100000, 4)) return ASSAY_OK;
  __asm__ volatile("1: subs %0, #1\n bne 1b" : "+r"(turns) : : "cc");
  for (size_t i = 0; i < count; ++i) ((int32_t*)call->outputs[0].data)[i] = 99;
  return ASSAY_OK;
}
static const assay_op op = {.name = "tfl.sub", .run = run, .prepared = true};
const assay_backend my_backend = {.name = "long", .ops = &op, .op_count = 1};
"""


def test_the_count_outlasts_the_timer_and_leaves_out_the_poisoning_of_scratch():
    assay("init", "new", "--op", "tfl.sub", "--target", "cortex-m55")
    Path("new/kernel.c").write_text(LONG_KERNEL)
    configure("new")
    succeed("cmake", "--build", "new/build")
    backend = "qemu:cortex-m55:new/build/backend.elf"
    _, report = report_of("run", "--backend", backend, "--vectors", rows(5))
    assert 2_000_000 < report["by_type"][0]["instructions_per_element"] < 2_000_100


def test_init_overwrites_nothing_and_names_what_it_lacks():
    Path("kernel.c").write_text("mine")
    assert "kernel.c: is there already" in assay("init", ".", "--op", "tfl.sub", status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["kernel.c"]
    assert "is no kernel" in assay("init", "new", "--op", "affine.apply", status=2).stderr
    done = assay("init", "new", "--op", "tfl.sub", "--target", "cortex-m5", status=2)
    assert "did you mean" in done.stderr
    done = assay("run", "--backend", "qemu:rv32:kernel.c", status=2)
    assert "is no ELF file for rv32" in done.stderr


@pytest.mark.parametrize(
    ("target", "bad_instruction"),
    [
        ("cortex-m0", "hard fault"),
        ("cortex-m4", "hard fault: undefined instruction"),
        ("cortex-m55", "hard fault: undefined instruction"),
        ("rv32", "trap: illegal instruction"),
    ],
)
def test_each_kind_of_trouble_is_named_and_the_run_goes_on(target, bad_instruction):
    elf = firmware("project", target, faulting=True)
    run = ("run", "--backend", f"qemu:{target}:{elf}", "--vectors", rows(), "--timeout", 2)
    _, report = report_of(*run, "--no-shrink", status=1)
    failures = {failure["id"]: failure for failure in report["failures"]}
    assert {name: failure["kind"] for name, failure in failures.items()} == {
        "row/3": "crash",
        "row/5": "crash",
        "row/6": "crash",
        "row/7": "timeout",
        "row/8": "memory",
    }
    assert report["summary"]["passed"] == 7
    assert failures["row/3"]["cause"].startswith(bad_instruction)
    assert failures["row/5"]["cause"] == failures["row/6"]["cause"] == "stack overrun"
    assert "stderr" not in failures["row/7"]
    pc = re.fullmatch("at pc (0x.{8})", failures["row/3"]["detail"])[1]
    tools = "riscv64-unknown-elf" if target == "rv32" else "arm-none-eabi"
    line = int(re.search(r"kernel.c:(\d+)", succeed(f"{tools}-addr2line", "-e", elf, pc))[1])
    assert "count == 3" in Path("project/kernel.c").read_text().splitlines()[line - 1]


def test_a_fault_in_the_last_piece_of_a_large_case_is_found_at_its_lane():
    backend = f"qemu:cortex-m0:{firmware('project', 'cortex-m0', faulting=True)}"
    case = row_case(5000)
    case["inputs"][0]["values"][-1] = 123456
    vectors = write_lines("c.jsonl", [case])
    text = assay("run", "--backend", backend, "--vectors", vectors, "--no-shrink", status=1).stdout
    assert "smallest: a = 123456, b = 5000\n" in text
    assert "--element 4999" in text


PORT_MAIN = r"""
#include <stdio.h>
#include <unistd.h>
#include "assay_port.h"
static unsigned turns, yields;
/* Every other call has nothing, as a polled UART would. */
static size_t get(void* context, uint8_t* bytes, size_t capacity) {
  ssize_t count = ++turns % 2 ? 0 : read(*(int*)context, bytes, capacity);
  if (turns % 2 == 0 && count <= 0) _exit(0);
  return yields * 2 + 1 < turns ? (_exit(3), 0) : (size_t)count;
}
static bool put(void* context, const uint8_t* bytes, size_t count) {
  return context && write(1, bytes, count) == (ssize_t)count;
}
static void yield(void* context) { yields += context != NULL; }
int main(void) {
  static uint8_t arena[8192];
  int input = 0;
  const assay_port_io io = {get, put, yield, &input};
  return !assay_port_serve(&io, arena, sizeof arena);
}
"""


@pytest.mark.parametrize("op", BREAKS)
def test_the_port_is_one_pair_of_files_that_needs_nothing_else(op):
    assay("init", "port", "--op", op, "--target", "port")
    assert sorted(path.name for path in Path("port").iterdir()) == ["assay_port.c", "assay_port.h"]
    flags = ["-mcpu=cortex-m0", "-Os", "-ffreestanding", *STRICT]
    succeed("arm-none-eabi-gcc", *flags, "-c", "port/assay_port.c")
    symbols = succeed("arm-none-eabi-nm", "assay_port.o")
    assert " main\n" not in symbols
    assert all(re.match("mem|__", name) for name in re.findall(r" U (\S+)", symbols))
    Path("main.c").write_text(PORT_MAIN)
    build = ("cc", "-O2", "-Iport", "main.c", "port/assay_port.c", "-o", "backend")
    run = ("run", "--backend", "exec:./backend", "--op", op)
    succeed(*build)
    assay(*run)
    break_kernel("port/assay_port.c", op)
    succeed(*build)
    assay(*run, status=1)


SELFTEST_MAIN = r"""
#include <stdio.h>
#include "assay_selftest.h"
#include "kernel.c"
static void print(const char* text) { fputs(text, stdout); }
int main(void) {
  static uint8_t arena[ASSAY_SELFTEST_ARENA];
  return !assay_selftest(&my_backend, arena, sizeof arena, print);
}
"""
SELECTIONS = {
    "tfl.sub": ("*/i8/*", "broadcast=0"),
    "tfl.strided_slice": ("*/i8/*", "ellipsis=0 new_axes=0 whole_axes=0"),
    "arith.subf": ("*/f32/*", "rounding=0"),
    "vector.extractelement": ("*/i8/*", "rank=1 position_bits<=64"),
}


def selftest_on_m0(status):
    memory = ["__flash=0", "__flash_size=256K", "__ram=0x20000000", "__ram_size=16K"]
    flags = [
        "-mcpu=cortex-m0",
        "-O2",
        "--specs=picolibc.specs",
        "--oslib=semihost",
        "--crt0=hosted",
    ]
    flags += [f"-Wl,--defsym={symbol}" for symbol in memory]
    succeed(
        "arm-none-eabi-gcc", *flags, "-Iout", "main.c", "out/assay_selftest.c", "-o", "test.elf"
    )
    console = ["-chardev", "stdio,id=c", "-semihosting-config", "enable=on,chardev=c"]
    return succeed(*QEMU["cortex-m0"], *HEADLESS, *console, "-kernel", "test.elf", status=status)


@pytest.mark.parametrize("op", BREAKS)
def test_the_c_export_fits_its_budget_and_judges_a_kernel_on_the_m0(op):
    ids, limits = SELECTIONS[op]
    selection = ("--op", op, "--filter", ids, "--limits", limits)
    printed = assay("gen", "--format", "c", "--budget", "32K", "--out", "out", *selection).stdout
    cases = int(re.search(r"chose (\d+)", printed)[1])
    assert cases > 40
    for level in ("-Os", "-O2"):
        flags = ["-mcpu=cortex-m0", level, "-ffreestanding", *STRICT]
        succeed("arm-none-eabi-gcc", *flags, "-c", "out/assay_selftest.c")
        assert 24000 < flash_of("assay_selftest.o") <= 32768
    kernel = starter_source(op)
    Path("kernel.c").write_text(re.sub("#include <assay/.*", "", kernel))
    Path("main.c").write_text(SELFTEST_MAIN)
    assert selftest_on_m0(0).startswith(f"PASS: {cases} passed, 0 failed, 0 skipped; not checked")
    break_kernel("kernel.c", op)
    assert re.search(rf"FAIL {op}/\S+ element \d+\n", selftest_on_m0(1))


def test_the_c_export_fits_its_budget_with_every_decoder():
    assay("gen", "--format", "c", "--budget", "32K", "--out", "out", "--suite", "smoke")
    flags = ["-mcpu=cortex-m0", "-O2", "-ffreestanding", *STRICT]
    succeed("arm-none-eabi-gcc", *flags, "-c", "out/assay_selftest.c")
    assert flash_of("assay_selftest.o") <= 32768


def test_the_c_export_is_varied_keeps_ids_as_text_and_never_passes_on_nothing():
    assay("gen", "--format", "c", "--out", "out", "--filter", "tfl.sub/i8/*")
    families = set(re.findall(r'"tfl.sub/i8/([^/]+)/', Path("out/assay_selftest.c").read_text()))
    assert len(families) >= 18
    vectors = write_lines("c.jsonl", [row_case(3, '*/ "\\\n??/ @KIT@ é')])
    assay("gen", "--format", "c", "--out", "out", "--vectors", vectors)
    kernel = starter_source("tfl.sub")
    Path("kernel.c").write_text(re.sub("#include <assay/.*", "", kernel))
    Path("main.c").write_text(SELFTEST_MAIN)
    assert selftest_on_m0(1).startswith("FAIL: 0 passed, 0 failed, 1 skipped;")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--format", "c", "--budget", "4K"), "the runner takes"),
        (("--format", "c", "--budget", "lots"), "such as 50000, 32K or 2M"),
        (("--budget", "32K"), "is for --format c"),
        (("--format", "c", "--op", "affine.apply"), "can express none"),
    ],
)
def test_a_budget_that_makes_no_sense_is_refused(flags, message):
    assert message in assay("gen", "--suite", "smoke", "--out", "out", *flags, status=2).stderr

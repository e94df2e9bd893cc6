"""The built-in microcontroller and cross-architecture backends."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import ASSAY, IS_FULL, ROOT, SLOW_SUITE, assay, report_of, write_lines
from projects import flash_of, succeed

KIT = ROOT / "conformance/kit"
KNOWN = {"mcu:cortex-m4": ("--known", ROOT / "conformance/known/cortex-m4.jsonl")}
F64 = ("--filter", "arith.subf/f64/*")


@pytest.mark.parametrize(
    "backend",
    [
        *(f"mcu:{board}" for board in ("cortex-m0", "cortex-m4", "cortex-m55", "rv32")),
        *(f"simd:{isa}" for isa in ("neon", "sve", "rvv")),
    ],
)
def test_each_passes(backend):
    suite = SLOW_SUITE if IS_FULL or backend in ("mcu:cortex-m4", "mcu:cortex-m55") else "tiny"
    selection = ("--suite", suite, "--gate", "disputed", *KNOWN.get(backend, ()))
    _, report = report_of("run", "--backend", backend, *selection)
    kernels = "simd" if backend in ("simd:neon", "simd:sve") else "bare"
    ops = ROOT.glob(f"conformance/backends/{kernels}/ops/*/*")
    passed = {row["op"] for row in report["by_type"] if row["passed"] > 0}
    assert passed == {f"{op.parent.name}.{op.name}" for op in ops}
    assert report["summary"]["passed"] > 1400
    lengths = [note for note in report["notes"] if "vectors of" in note]
    assert len(lengths) == {"simd:sve": 5, "simd:rvv": 4}.get(backend, 0)


def test_one_vector_length_can_be_chosen():
    selection = ("--filter", "*/i8/lengths/1")
    assert "SVE, 2048 bits" in assay("run", "--backend", "simd:sve:2048", *selection).stdout
    assert "128, 256, 512, 1024" in assay("run", "--backend", "simd:rvv:64", status=2).stderr


def test_the_suite_catches_libgcc_on_the_m4_and_not_on_the_m0():
    _, report = report_of("run", "--backend", "mcu:cortex-m4", *F64, status=1)
    patterns = {re.search(r"pattern (\S+):", group["cause"])[1] for group in report["groups"]}
    assert {"A1", "A8"} <= patterns
    assay("run", "--backend", "mcu:cortex-m4", *F64, *KNOWN["mcu:cortex-m4"])
    assay("run", "--backend", "mcu:cortex-m0", *F64)


def test_helium_says_that_it_flushes_and_fails_without_its_profile():
    run = ("run", "--backend", "mcu:cortex-m55", "--filter", "arith.subf/*/subnormals/0")
    for profile in ((), ("--profile", "flush-subnormals")):
        assert "PASS: 4 cases" in assay(*run, *profile).stdout
    assert "f32: judged under the profile flush-subnormals" in assay(*run).stdout
    text = assay(*run, "--profile", "tflite", status=1).stdout
    assert "the same wrong output comes from profile flush-subnormals" in text
    assert "FAIL arith.subf f16" not in text


def test_even_the_m0_sees_all_pairs_and_counts_what_is_too_large():
    selection = ("--filter", "tfl.sub/i8/all-pairs/[01]", "--filter", "*/i8/large/0")
    _, report = report_of("run", "--backend", "mcu:cortex-m0", *selection)
    assert report["summary"]["lanes"] >= 2 * 65536
    assert report["notes"]["ran in pieces, being too large for the backend's memory"] >= 2
    assert "tfl.strided_slice: too large for the backend's memory" in report["why_unsupported"]


def cost_of_i8_sub(backend):
    selection = ("--filter", "tfl.sub/i8/all-pairs/[01]", "--filter", "tfl.sub/i8/lengths/14?")
    text, report = report_of("run", "--backend", backend, *selection)
    assert "instructions per element" in text
    assert 100 < report["by_type"][0]["peak_stack"] < 1000
    return report["by_type"][0]["instructions_per_element"]


def test_instruction_counts_repeat_and_favour_the_tuned_kernels():
    helium = cost_of_i8_sub("mcu:cortex-m55")
    assert helium == cost_of_i8_sub("mcu:cortex-m55")
    assert 1 < helium <= cost_of_i8_sub("mcu:cortex-m55:portable") / 4
    assert 1 < cost_of_i8_sub("mcu:cortex-m4") < cost_of_i8_sub("mcu:cortex-m4:portable")


def instructions_of(report):
    return sum(row["cost_sums"][0] for row in report["by_type"])


@pytest.mark.parametrize(("board", "gain"), [("cortex-m55", 4), ("cortex-m4", 3)])
def test_the_tuned_kernels_run_person_detect_in_far_fewer_instructions(board, gain):
    model = Path(os.environ.get("ASSAY_MODELS", ""), "person_detect.tflite")
    if not model.is_file():
        pytest.skip("ASSAY_MODELS names no folder with person_detect.tflite")
    totals = []
    for backend in (f"mcu:{board}", f"mcu:{board}:portable"):
        one_pass = ("--model", model, "--filter", "*/seeded-0")
        _, report = report_of("run", "--backend", backend, *one_pass)
        assert [layer["passed"] for layer in report["layers"]] == [1] * 31
        totals.append(instructions_of(report))
    assert 0 < totals[0] <= totals[1] / gain


def test_channels_that_outgrow_the_arena_count_as_too_large():
    def case(channels):
        x = {"type": "i8", "shape": [1, 1], "scale": 1, "zero_point": 0, "values": [3]}
        weights = {**x, "shape": [channels, 1], "values": [5] * channels}
        return {
            "id": f"channels/{channels}",
            "op": "tfl.fully_connected",
            "inputs": [x, weights],
            "outputs": [{"type": "i8", "scale": 2, "zero_point": 0}],
        }

    # The multipliers and shifts are most of such a case, so they are the first not to fit.
    vectors = write_lines("c.jsonl", map(case, range(100, 1200, 100)))
    _, report = report_of("run", "--backend", "mcu:cortex-m0", "--vectors", vectors)
    assert report["summary"]["passed"] > 0
    assert list(report["why_unsupported"]) == [
        "tfl.fully_connected: too large for the backend's memory"
    ]


@pytest.mark.parametrize(
    ("backend", "packages"),
    [
        ("mcu:cortex-m0", "gcc-arm-none-eabi qemu-system-arm"),
        ("mcu:rv32", "gcc-riscv64-unknown-elf qemu-system-misc"),
        ("simd:neon", "g++-aarch64-linux-gnu qemu-user"),
        ("qemu:cortex-m4:any.elf", "qemu-system-arm"),
    ],
)
def test_what_is_missing_comes_with_the_command_that_installs_it(backend, packages):
    command = [ASSAY, "run", "--backend", backend]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert f"sudo apt-get install {packages}" in done.stderr


@pytest.mark.parametrize("core", ["cortex-m0", "cortex-m4"])
def test_the_kit_takes_under_9_kib_and_no_heap(core):
    sources = [source for source in KIT.glob("src/*.c") if source.name != "stored.c"]
    sources.append(KIT / "src/ops/tfl_sub.c")
    flags = [f"-mcpu={core}", "-mthumb", "-Os", "-ffreestanding", f"-I{KIT}/include"]
    succeed("arm-none-eabi-gcc", *flags, "-r", "-nostdlib", *sources, "-o", "kit.o")
    assert flash_of("kit.o") < 9 * 1024
    assert "alloc" not in succeed("arm-none-eabi-nm", "kit.o")

#!/usr/bin/env python3
"""Measures the figures of docs/speed.md and docs/faults.md. Arguments name some sections.

Run tools/test first, which builds the benchmarks. The model's figures need ASSAY_MODELS.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

BIN = Path(__file__).resolve().parents[1] / "build/bin"
BOARDS = ("cortex-m0", "cortex-m4", "cortex-m55", "rv32")
EMULATED = (*(f"mcu:{board}" for board in BOARDS), "simd:neon", "simd:sve", "simd:rvv")
SMALL_SUB_FAMILIES = ("broadcast", "lengths", "ranks", "*-ties")
REFERENCE_MODEL = "model_mobilenetv2_160_035.tflite"
SMALL_FAMILIES = (*SMALL_SUB_FAMILIES, "masks", "one-axis")


@dataclass
class Cost:
    cases: int
    seconds: float
    megabytes: float


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, cores[:count])
    yield
    os.sched_setaffinity(0, cores)


def cost_of(job: str, backend: str, *selection: str) -> Cost:
    """Wall time, and the peak memory of whichever is larger, assay or its backend."""
    with tempfile.TemporaryDirectory() as folder:
        command = [f"{BIN}/assay", job, "--backend", backend, "--report", folder, *selection]
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - start
        if status != 0:
            raise SystemExit(f"failed: {' '.join(command)}")
        summary = json.loads(Path(folder, "report.json").read_text())["summary"]
    return Cost(summary["passed"], seconds, usage.ru_maxrss / 1024)


def show(name: str, *selection: str, repeats: int = 3, job: str = "run") -> None:
    costs = [cost_of(job, "simd", *selection) for _ in range(repeats)]
    costs.sort(key=lambda cost: cost.seconds)
    cost = costs[repeats // 2]
    rate = cost.cases / cost.seconds
    speed = f"{cost.cases:>8,} cases {cost.seconds:6.1f} s {rate:>8,.0f}/s"
    print(f"{name:<32} {speed} {cost.megabytes:5.0f} MB", flush=True)


def show_turns(name: str, turns: list[tuple[float, float]]) -> None:
    """A turn is a ratio, and the rate of the side that it is over."""
    ratios, rates = zip(*turns, strict=True)
    spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{name:<32} {spread} times {statistics.median(rates):,.0f}/s", flush=True)


def show_mlir() -> None:
    known = BIN.parents[1] / "conformance/known/mlir-22-simplify.jsonl"
    command = [f"{BIN}/assay", "run", "--backend", "mlir:simplify", "--known", str(known)]
    print("mlir:simplify", subprocess.check_output(command, text=True).splitlines()[-1], flush=True)


def show_sweep() -> None:
    sweep = ("--suite=exhaustive", "--filter=arith.subf/f16/*")
    show("all f16 pairs, one job", *sweep)
    show("all f16 pairs, two jobs", *sweep, "--jobs=2")


def show_target(backend: str, *selection: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        known = BIN.parents[1] / "conformance/known/cortex-m4.jsonl"
        command = [f"{BIN}/assay", "run", "--backend", backend, "--report", folder, *selection]
        command += ["--known", str(known)] if backend.startswith("mcu:cortex-m4") else []
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        report = json.loads(Path(folder, "report.json").read_text())
    sub = next(row for row in report["by_type"] if (row["op"], row["type"]) == ("tfl.sub", "i8"))
    cost = (
        f"{sub.get('instructions_per_element', '-')} instructions, {sub.get('peak_stack', '-')} B"
    )
    size = f"{report['summary']['passed']:>8,} cases {report['seconds']:6.1f} s"
    print(f"{backend:<32} {size}; i8 SUB: {cost}", flush=True)


def show_finds(backend: str, limit: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [f"{BIN}/assay", "fuzz", "--backend", backend, "--seed=1", limit]
        subprocess.run([*command, "--report", folder], check=False, stdout=subprocess.DEVNULL)
        report = json.loads(Path(folder, "report.json").read_text())
    times = report["campaign"]["shrink_milliseconds"]
    shrinks = f"{len(times)} shrinks, median {statistics.median(times):.0f} ms"
    print(f"{backend:<32} {len(report['failures'])} causes; {shrinks}", flush=True)


def show_targets() -> None:
    for backend in EMULATED:
        show_target(backend)
    for board in ("cortex-m4", "cortex-m55"):
        show_target(f"mcu:{board}:portable", "--filter=tfl.sub/i8/*")
    kit = BIN.parents[1] / "conformance/kit"
    sources = [source for source in kit.glob("src/*.c") if source.name != "stored.c"]
    sources.append(kit / "src/ops/tfl_sub.c")
    for core in ("cortex-m0", "cortex-m4"):
        with tempfile.TemporaryDirectory() as folder:
            flags = [f"-mcpu={core}", "-mthumb", "-Os", "-ffreestanding", f"-I{kit}/include"]
            subprocess.run(
                ["arm-none-eabi-gcc", *flags, "-r", "-nostdlib", *sources, "-o", f"{folder}/kit.o"],
                check=True,
            )
            sizes = subprocess.check_output(["arm-none-eabi-size", f"{folder}/kit.o"])
        flash = sum(map(int, sizes.splitlines()[-1].split()[:2]))
        print(f"{'the kit on ' + core:<32} {flash:,} bytes of flash", flush=True)


def show_campaigns() -> None:
    show_finds("mlir:simplify", "--time=30s")
    for fault in ("sub-single-rounding", "slice-swapped-masks", "subf-carry-drops-sticky"):
        show_finds(f"fault:{fault}", "--cases=3000")
    turns = []
    for _ in range(5):
        rates = []
        for count in (1, 2):
            with on_cores(count):
                cost = cost_of("fuzz", "simd", "--seed=1", "--cases=100000")
            rates.append(cost.cases / cost.seconds)
        turns.append((rates[1] / rates[0], rates[0]))
    show_turns("campaign, two cores over one", turns)
    for limit in ("4s", "1m"):
        show(f"campaign of {limit}", "--seed=1", f"--time={limit}", repeats=1, job="fuzz")


def show_litert() -> None:
    """Copies of the cases keep the start of Python, which the loop does not count, a small part."""
    selection = [f"--filter=tfl.sub/i8/{family}/*" for family in SMALL_SUB_FAMILIES]
    loop = [BIN.parent / "runtimes/bin/python", Path(__file__).with_name("plain_loop.py")]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.check_output([BIN / "assay", "gen", "--out", folder, *selection])
        stream = Path(folder, "copies")
        write_copies(Path(folder), stream, 10)
        turns = []
        for _ in range(5):
            plain = float(subprocess.check_output([*loop, stream]))
            cost = cost_of("run", "litert:reference", "--vectors", str(stream))
            turns.append((cost.cases / cost.seconds / plain, plain))
    show_turns(f"litert on {len(os.sched_getaffinity(0))} over a plain loop", turns)


def show_model() -> None:
    model = Path(os.environ["ASSAY_MODELS"], "person_detect.tflite")
    show(model.name, "--model", str(model))
    for backend in (
        f"mcu:cortex-{core}{kernels}" for core in ("m4", "m55") for kernels in ("", ":portable")
    ):
        with tempfile.TemporaryDirectory() as folder:
            command = [f"{BIN}/assay", "run", "--backend", backend, "--model", str(model)]
            subprocess.check_output([*command, "--filter=*/seeded-0", "--report", folder])
            report = json.loads(Path(folder, "report.json").read_text())
        instructions = sum(row["cost_sums"][0] for row in report["by_type"])
        print(f"{backend:<32} {instructions:,} instructions for one pass", flush=True)


def show_reference() -> None:
    model = Path(os.environ["ASSAY_MODELS"], REFERENCE_MODEL)
    if not model.exists():
        print(f"There is no {REFERENCE_MODEL} in ASSAY_MODELS, so this is left out.")
        return
    litert = [BIN.parent / "runtimes/bin/python", Path(__file__).with_name("litert_pass.py")]
    turns = []
    with on_cores(1):
        for _ in range(5):
            theirs = float(subprocess.check_output([*litert, model]))
            ours = float(subprocess.check_output([BIN / "assay-model-benchmark", model]))
            turns.append((theirs / ours, 1 / theirs))
    show_turns("the reference over LiteRT's", turns)


def write_copies(source: Path, target: Path, copies: int) -> None:
    with target.open("w") as out:
        for copy in range(copies):
            for file in sorted(source.glob("*.jsonl")):
                with file.open() as lines:
                    out.writelines(line.replace('{"id":"', f'{{"id":"{copy}/', 1) for line in lines)


def show_stored_suite() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.check_output([BIN / "assay", "gen", "--suite=smoke", "--out", folder])
        stream = Path(folder, "copies")
        for copies in (1, 10):
            write_copies(Path(folder), stream, copies)
            name = f"stored smoke x {copies}, {stream.stat().st_size / 1e6:,.0f} MB"
            show(name, "--vectors", str(stream), repeats=1)


def show_runner() -> None:
    show("standard suite")
    show("smoke suite", "--suite=smoke")
    show_sweep()
    show_mlir()
    show_litert()
    print("On one core:")
    with on_cores(1):
        show("small cases", *(f"--filter=tfl.*/{family}/*" for family in SMALL_FAMILIES))
        show_stored_suite()
        show_litert()


def show_scores() -> None:
    ops = ("tfl.sub", "tfl.strided_slice", "arith.subf", "vector.extractelement")
    for selection in ([], ["--suite=tiny"], *([f"--op={op}", "--budget=32K"] for op in ops)):
        printed = subprocess.check_output([BIN / "assay", "score", *selection], text=True)
        print(f"{' '.join(selection) or 'standard':<44} {printed.splitlines()[-1]}", flush=True)


def main() -> None:
    sections: dict[str, Callable[[], object]] = {
        "kernels": lambda: subprocess.run([BIN / "assay-benchmarks"], check=True),
        "model": show_model,
        "reference": show_reference,
        "runner": show_runner,
        "targets": show_targets,
        "campaigns": show_campaigns,
        "prover": lambda: subprocess.run([BIN / "assay-prover-benchmarks"], check=True),
        "scores": show_scores,
        "mutants": lambda: subprocess.run(
            [Path(__file__).with_name("mutate.py"), "--count=321"], check=True
        ),
    }
    chosen = sys.argv[1:] or list(sections)
    if not set(chosen) <= set(sections):
        raise SystemExit(f"usage: tools/measure.py [{'|'.join(sections)}]...")
    if not os.environ.get("ASSAY_MODELS"):
        print("ASSAY_MODELS is not set, so the figures of models are left out.")
        chosen = [name for name in chosen if name not in ("model", "reference")]
    for name in chosen:
        print(f"\n== {name}", flush=True)
        sections[name]()


if __name__ == "__main__":
    main()

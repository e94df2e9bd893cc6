#!/usr/bin/env python3
"""Writes docs/findings from the lists in conformance/known. Another folder may be named."""

import ast
import base64
import json
import math
import struct
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Json = dict[str, Any]

LITERT = """\
from ai_edge_litert.interpreter import Interpreter, OpResolverType
run = Interpreter(model_content=model, experimental_op_resolver_type=OpResolverType.{})
run.allocate_tensors()
for place, x in zip(run.get_input_details(), inputs):
    run.set_tensor(place["index"], x)
run.invoke()
got = [run.get_tensor(place["index"]) for place in run.get_output_details()]"""
TFLM = """\
from tflite_micro import runtime
run = runtime.Interpreter.from_bytes(model, arena_size=1 << 20)
for place, x in enumerate(inputs):
    run.set_input(x, place)
run.invoke()
got = [run.get_output(place) for place in range(len(right))]"""
ONERT = """\
import tempfile
from onert import infer
from onert.native.libnnfw_api_pybind import prepare_config
with tempfile.NamedTemporaryFile(suffix=".circle", buffering=0) as file:
    file.write(model)
    run = infer.session(file.name)
run.set_prepare_config(prepare_config.ENABLE_INTERNAL_OUTPUT_ALLOC)
run.prepare()
for place, x in enumerate(inputs):
    run.set_input(place, x)
run.run()
got = [run.get_output(place) for place in range(len(right))]"""


@dataclass
class Runtime:
    title: str
    profile: str
    program: str
    fallback: str = ""  # the list of the kernels that it leaves ops to
    model_format: str = "tflite"


RUNTIMES = {
    "litert": Runtime("LiteRT's reference kernels", "litert", LITERT.format("BUILTIN_REF")),
    "litert-optimized": Runtime(
        "LiteRT's optimized kernels",
        "litert-optimized",
        LITERT.format("BUILTIN_WITHOUT_DEFAULT_DELEGATES"),
        "litert",
    ),
    "litert-xnnpack": Runtime(
        "LiteRT's XNNPACK delegate",
        "xnnpack-without-avx2",
        LITERT.format("BUILTIN"),
        "litert-optimized",
    ),
    "tflm": Runtime("TFLite Micro", "tflm", TFLM),
    "onert": Runtime("Samsung ONE", "keep-infinities+float-softmax", ONERT, model_format="circle"),
}
# These are C libraries that take no models.
LIBRARIES = {"xnnpack": "Debian 12", "xnnpack-2024": "Debian 13"}


@dataclass
class Adapted:
    title: str
    builds: dict[str, str]  # by the name of the list
    inherited: tuple[str, ...] = ()  # the lists of what it is built on


ADAPTED = {
    "cmsis-nn": Adapted(
        "CMSIS-NN",
        {
            "cmsis-nn": "Every build",
            "cmsis-nn-dsp": "With DSP instructions",
            "cmsis-nn-helium": "With Helium",
            "cmsis-nn-helium-single-rounding": "With Helium and single rounding",
        },
    ),
    "esp-nn": Adapted("esp-nn", {"esp-nn": "Plain C and the generic optimized kernels"}),
    "tflite-micro-cmsis-nn": Adapted(
        "TFLite Micro's port for CMSIS-NN",
        {"tflite-micro-cmsis-nn-helium": "With Helium"},
        ("tflm", "libraries/cmsis-nn", "libraries/cmsis-nn-helium"),
    ),
}
MLIR_OPENING = """\
# Bugs in MLIR 22

`tools/findings.py` writes this page from `conformance/known`. The bugs are in Debian's MLIR 22.1.8,
and each was checked against the documents of its dialect. [Affine maps](../affine.md#what-it-finds)
and [Floats](../floats.md#mlir) list those of the affine simplifier and of float emulation.

## Passes

[`mlir:opt`](../mlir.md#checking-a-pass) and `mlir:fold` found these. Each file shows its bug with
`mlir-opt` alone, and `assay prove` refutes it. Where a file has an `AT` line, a test also compiles
and runs both functions, and gets those two results. That cannot show poison, a type that MLIR does
not lower, or a fold of constants, which the lowering would fold too.

Two more have no file. Folding a `vector.insert` into a constant, at a position that is the constant
-1, writes outside its buffer, and may crash or take all memory. And folding an insert of poison
into a constant can give a constant that has no valid elements.

| File | Pass | Cause |
|---|---|---|
"""
MLIR_BACKENDS = """
## Single ops

These are the entries of `mlir-22-fold.jsonl` and `mlir-22-jit.jsonl`, for `--known`.

| Entry | Backend | Cause | Ops |
|---|---|---|---|
"""
# NumPy's code for a type: that of `struct`
CODES = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "i4": "i", "i8": "q", "f4": "f"}


def causes_in(name: str) -> dict[str, list[Json]]:
    causes: dict[str, list[Json]] = {}
    for line in (ROOT / f"conformance/known/{name}.jsonl").read_text().splitlines():
        entry = json.loads(line)
        causes.setdefault(entry["reason"].partition(":")[0], []).append(entry)
    return causes


def array_in(path: Path) -> str:
    header, _, data = path.read_bytes()[10:].partition(b"\n")
    form = ast.literal_eval(header.decode())
    code, shape = form["descr"][1:], form["shape"]
    values = list(struct.unpack(f"<{math.prod(shape)}{CODES[code]}", data))
    words = [str(x).replace("inf", "np.inf").replace("nan", "np.nan") for x in values]
    if len(words) > 1 and len(set(words)) == 1:
        return f'np.full({shape}, {words[0]}, "{code}")'
    return f'np.array([{", ".join(words)}], "{code}").reshape({shape})'


def script_for(witness: Json, runtime: Runtime) -> str:
    with tempfile.TemporaryDirectory() as name:
        case, out = Path(name, "case.jsonl"), Path(name, "out")
        kept = {key: witness[key] for key in ("op", "attrs", "inputs", "outputs") if key in witness}
        case.write_text(json.dumps(kept))
        options = [
            "--profile",
            runtime.profile,
            "--format",
            runtime.model_format,
            "--out",
            str(out),
        ]
        command = [str(ROOT / "build/bin/assay"), "gen", "--vectors", str(case), *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        (index,) = out.rglob("*.jsonl")
        files = json.loads(index.read_text())["files"]
        model = base64.b64encode((index.parent / files["model"]).read_bytes()).decode()
        inputs = [array_in(index.parent / one) for one in files["inputs"] if one]
        right = [array_in(index.parent / one["expected"]) for one in files["outputs"]]
    return f"""\
import base64, numpy as np
model = base64.b64decode("{model}")
inputs = [{", ".join(inputs)}]
right = [{", ".join(right)}]
{runtime.program}
for y, expected in zip(got, right):
    np.testing.assert_array_equal(y, expected, strict=True)"""


def cause_of(entries: list[Json]) -> str:
    reason = entries[0]["reason"].partition(": ")[2]
    comments = dict.fromkeys(entry["comment"] for entry in entries if "comment" in entry)
    return " ".join(comments) or f"{reason[0].upper()}{reason[1:]}."


def ops_of(entries: list[Json]) -> list[str]:
    return list(dict.fromkeys(entry["op"].removeprefix("tfl.").upper() for entry in entries))


def section_for(name: str, entries: list[Json], runtime: Runtime) -> str:
    cause, ops = cause_of(entries), ops_of(entries)
    where = f"It shows in {', '.join(ops)}. " if len(ops) > 1 else ""
    words = textwrap.fill(f"{cause} {where}The model below has one {ops[0]}.", 110)
    return (
        f"## `{name}`\n\n{words}\n\n```python\n{script_for(entries[0]['witness'], runtime)}\n```\n"
    )


def inherited_by(runtime: Runtime) -> set[tuple[str, str]]:
    if not runtime.fallback:
        return set()
    causes = causes_in(runtime.fallback)
    own = {(name, entry["op"]) for name, entries in causes.items() for entry in entries}
    return own | inherited_by(RUNTIMES[runtime.fallback])


def page_for(name: str, runtime: Runtime) -> str:
    inherited = inherited_by(runtime)
    sections = [
        section_for(cause, own, runtime)
        for cause, entries in causes_in(name).items()
        if (own := [entry for entry in entries if (cause, entry["op"]) not in inherited])
    ]
    opening = (
        f"`tools/findings.py` writes this page from `conformance/known/{name}.jsonl`. Each script "
        "needs only NumPy and the runtime, at [the version that was checked](../findings.md). It "
        "fails an assertion, raises an error, crashes or hangs where it should do nothing."
    )
    if runtime.fallback:
        other = f"[{RUNTIMES[runtime.fallback].title}]({runtime.fallback}.md)"
        opening += f" Bugs that are shared with {other} are not repeated."
    opening = textwrap.fill(opening, 110, break_long_words=False, break_on_hyphens=False)
    return "\n".join([f"# Bugs in {runtime.title}\n", opening + "\n", *sections])


def page_for_xnnpack() -> str:
    page = "# Bugs in Debian's XNNPACK\n\n`tools/findings.py` writes this page from the lists in "
    page += "`conformance/known`. The library takes no models, so there are\nno scripts. "
    page += "[Findings](../findings.md) shows how to run an entry's witness.\n"
    for name, system in LIBRARIES.items():
        page += f"\n## {system}\n\n| Entry of `{name}.jsonl` | Cause | Ops |\n|---|---|---|\n"
        for cause, entries in causes_in(name).items():
            page += f"| `{cause}` | {cause_of(entries)} | {', '.join(ops_of(entries))} |\n"
    return page


def functions_of(entries: list[Json]) -> str:
    names = {name for entry in entries for name in entry.get("functions", [])}
    kernels = {name for name in names if "wrapper" not in name} or names
    return ", ".join(f"`{name}`" for name in sorted(kernels)) or ", ".join(ops_of(entries))


def shapes_in(witness: Json) -> str:
    return " and ".join(f"{x['type']}{x['shape']}" for x in witness["inputs"][:2] if x)


def page_for_adapted(library: Adapted) -> str:
    inherited = {cause for name in library.inherited for cause in causes_in(name)}
    page = f"# Bugs in {library.title}\n\n`tools/findings.py` writes this page from the lists in "
    page += "`conformance/known/libraries`.\n[Findings](../findings.md#libraries) has the versions "
    page += "that were checked, and shows how to use a list.\n"
    if inherited:
        page += "Bugs that it shares with [the portable kernels](tflm.md) or with "
        page += "[CMSIS-NN](cmsis-nn.md) are not repeated.\n"
    for name, build in library.builds.items():
        page += f"\n## {build}\n\n| Entry of `{name}.jsonl` | Cause | Where | "
        page += "The witness's first inputs |\n|---|---|---|---|\n"
        for cause, entries in causes_in(f"libraries/{name}").items():
            if cause in inherited:
                continue
            page += f"| `{cause}` | {cause_of(entries)} | {functions_of(entries)} | "
            page += f"{shapes_in(entries[0]['witness'])} |\n"
    return page


def row_for_pass_bug(path: Path) -> str:
    comments = [line[3:] for line in path.read_text().splitlines() if line.startswith("// ")]
    run = next(i for i, line in enumerate(comments) if line.startswith("RUN: "))
    name = comments[run].split()[2].removeprefix("--").partition("=")[0]
    link = f"[`{path.stem}`](../../conformance/known/mlir-22/{path.name})"
    return f"| {link} | `{name}` | {' '.join(comments[:run])} |\n"


def page_for_mlir() -> str:
    page = MLIR_OPENING
    page += "".join(map(row_for_pass_bug, sorted((ROOT / "conformance/known/mlir-22").iterdir())))
    page += MLIR_BACKENDS
    for backend in ("fold", "jit"):
        for cause, entries in causes_in(f"mlir-22-{backend}").items():
            ops = ", ".join(dict.fromkeys(f"`{entry['op']}`" for entry in entries))
            page += f"| `{cause}` | `mlir:{backend}` | {cause_of(entries)} | {ops} |\n"
    return page


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs/findings"
    folder.mkdir(exist_ok=True)
    for name, runtime in RUNTIMES.items():
        (folder / f"{name}.md").write_text(page_for(name, runtime))
    (folder / "xnnpack.md").write_text(page_for_xnnpack())
    (folder / "mlir.md").write_text(page_for_mlir())
    for name, library in ADAPTED.items():
        (folder / f"{name}.md").write_text(page_for_adapted(library))


if __name__ == "__main__":
    main()

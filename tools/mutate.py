#!/usr/bin/env python3
"""Measures the standard suite against mechanical mutants of the SIMD kernels.

The faults of `assay score` were chosen with the families in mind. These mutants were not chosen at
all. Exits with 1 if one survives for which tools/survivors.jsonl gives no reason.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
SIMD = Path("conformance/backends/simd")
SURVIVORS = ROOT / "tools/survivors.jsonl"

# A suite takes seconds, but a mutant that answers with huge tensors can draw it out for minutes.
MOST_SECONDS = 60

TARGET_FLAGS = {
    "avx3": ["-march=skylake-avx512", "-maes"],
    "avx2": ["-march=haswell", "-maes"],
    "ssse3": ["-mssse3"],
    "scalar": ["-DHWY_COMPILE_ONLY_SCALAR"],
}
PRECOMPILED = "algorithm array bit cmath cstring functional numbers optional span string vector"

SWAPPED_OPERATORS = "<,<= >,>= ==,!= +,- *,/ +=,-= *=,/= <<,>> &&,|| &,|"
SWAPPED_WORDS = """
    hn::Min,hn::Max hn::Add,hn::Sub hn::And,hn::Or hn::Lt,hn::Le hn::Gt,hn::Ge hn::Eq,hn::Ne
    hn::Mul,hn::MulHigh hn::ShiftLeft,hn::ShiftRight hn::ConcatEven,hn::ConcatOdd
    hn::AllFalse,hn::AllTrue hn::IfThenElseZero,hn::IfThenZeroElse hn::LoadU,hn::Load
    hn::StoreU,hn::Store HWY_MIN,HWY_MAX std::min,std::max std::round,std::floor true,false
"""


def both_ways(pairs: str) -> dict[str, str]:
    one_way = dict(pair.split(",") for pair in pairs.split())
    return one_way | {to: start for start, to in one_way.items()}


OPERATORS = both_ways(SWAPPED_OPERATORS) | {"%": "/"}
WORDS = both_ways(SWAPPED_WORDS) | {"hn::Xor": "hn::Or", "hn::AndNot": "hn::And"}

NOT_CODE = re.compile(r'//.*|/\*.*?\*/|"[^"]*"|^#.*')
# clang-format puts spaces around binary operators, and none inside a template's brackets.
OPERATOR = re.compile(r"(?<= )[-+*/%<>=!&|]+(?= |$)")
WORD = re.compile(r"(?:hn::|std::)?\w+")
INTEGER = re.compile(r"(?<![\w.])(?<!\de-)(0x[0-9a-f]+|\d+)(?=U?(?![\w.]))")
NEGATION = re.compile(r"[!~](?=[\w(])")
CONDITION = re.compile(r"\bif (?:constexpr )?\(")
STATEMENT = re.compile(r" +((?:if |for |return\b|[\w:.\[\]>-]+(?:\(| [-+*]?= )).*;) *$")


@dataclass(frozen=True)
class Mutant:
    file: Path  # from the folder of the backend
    line: int
    before: str
    after: str

    def key(self) -> tuple[str, str, str]:
        """Has no line number, so that a reason outlives edits elsewhere in the file."""
        return str(self.file), self.before.strip(), self.after.strip()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.after.strip()}"


def give_up(message: str) -> NoReturn:
    print(f"mutate: {message}", file=sys.stderr)
    sys.exit(2)


def closing_parenthesis(code: str, start: int) -> int | None:
    depth = 1
    for at in range(start, len(code)):
        depth += {"(": 1, ")": -1}.get(code[at], 0)
        if depth == 0:
            return at
    return None


def edits_of(line: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and replacement of each edit to one line."""
    code = NOT_CODE.sub(lambda match: " " * len(match[0]), line)
    for pattern, swaps in ((OPERATOR, OPERATORS), (WORD, WORDS)):
        for match in pattern.finditer(code):
            if match[0] in swaps:
                yield *match.span(), swaps[match[0]]
    for match in INTEGER.finditer(code):
        spell = hex if match[0].startswith("0x") else str
        for step in (-1, 1):
            yield *match.span(), spell(int(match[0], 0) + step)
    for match in NEGATION.finditer(code):
        yield *match.span(), ""
    for match in CONDITION.finditer(code):
        if end := closing_parenthesis(code, match.end()):
            yield match.end(), end, f"!({line[match.end() : end]})"
    if (statement := STATEMENT.match(code)) and code.count("(") == code.count(")"):
        yield *statement.span(1), ";"


def mutants_of(file: Path) -> Iterator[Mutant]:
    for number, line in enumerate((ROOT / SIMD / file).read_text().splitlines(), 1):
        for start, end, replacement in edits_of(line):
            yield Mutant(file, number, line, line[:start] + replacement + line[end:])


def kernel_files(folder: Path, suffix: str) -> list[Path]:
    return [file for part in ("routines", "ops") for file in folder.glob(f"{part}/**/*.{suffix}")]


def shuffled_mutants(seed: int) -> list[Mutant]:
    """In the order of a hash, so that an edit to the kernels leaves most of a sample in place."""
    folder = ROOT / SIMD
    files = [*kernel_files(folder, "cpp"), *kernel_files(folder, "h"), folder / "loops.h"]
    repeats: Counter[tuple[str, str, str]] = Counter()
    ranked = {}
    for file in sorted(files):
        for mutant in mutants_of(file.relative_to(folder)):
            repeats[mutant.key()] += 1
            identity = json.dumps([seed, repeats[mutant.key()], *mutant.key()])
            ranked[hashlib.sha256(identity.encode()).digest()] = mutant
    return [ranked[rank] for rank in sorted(ranked)]


class Workshop:
    """A copy of the backend, built for one instruction set, in which one line at a time changes."""

    def __init__(self, folder: Path, build: Path, target: str) -> None:
        self.folder = folder
        self.build = build
        self.backend = folder / "backend"
        for part in (SIMD, Path("conformance/backends/adapter"), Path("conformance/kit/include")):
            shutil.copytree(ROOT / part, folder / part)
        self.compiler = ["g++", "-std=c++20", "-O2", "-ffp-contract=off", "-Werror=return-type"]
        self.compiler += ["-I.", "-Iconformance/kit/include"]
        self.compiler += TARGET_FLAGS[target]
        if target != "scalar":
            self.compiler.append("-DHWY_COMPILE_ONLY_STATIC")
        headers = "".join(f"#include <{name}>\n" for name in PRECOMPILED.split())
        (folder / "standard.h").write_text(headers)
        self.must(*self.compiler, "-x", "c++-header", "standard.h")
        self.compiler += ["-include", "standard.h"]

        kernels = sorted(path.relative_to(folder) for path in kernel_files(folder / SIMD, "cpp"))
        adapters = [source for source in kernels if source.match("ops/*/*/adapter.cpp")]
        # What ops.cmake writes.
        entries = " ".join(f"X({op_of(source).replace('.', '_')})" for source in adapters)
        (folder / "simd_ops.h").write_text(f"#define ASSAY_EACH_SIMD_OP(X) {entries}\n")
        frame = [SIMD / name for name in ("cross/main.cpp", "backend.cpp")]
        self.objects = {source: source.with_suffix(".o") for source in kernels + frame}
        for source, output in self.objects.items():
            self.must(*self.compiler, "-MMD", "-c", source, "-o", output)
        # backend.cpp refers to the digest under all its names.
        digest = folder / SIMD / "digest/digest.cpp"
        self.digests = set(re.findall(r"\bdigest_\w+(?=\()", digest.with_suffix(".h").read_text()))
        for name in self.digests:
            self.must(*self.compiler, f"-DASSAY_DIGEST_NAME={name}", "-c", digest, "-o", name)
        self.inputs = {
            source: (folder / source.with_suffix(".d")).read_text().split() for source in kernels
        }
        self.reach = {op_of(source): self.sources_behind(source) for source in adapters}
        self.link(self.objects)
        if self.killer("standard", set(self.reach)):
            give_up("the kernels fail without any mutation")

    def call(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False
        )

    def must(self, *command: str | Path) -> None:
        if (done := self.call(*command)).returncode != 0:
            give_up(done.stderr)

    def sources_behind(self, adapter: Path) -> set[Path]:
        """It, and each source whose header it includes, directly or through another of them."""
        found = {adapter}
        waiting = [adapter]
        while waiting:
            named = {Path(name).with_suffix(".cpp") for name in self.inputs[waiting.pop()]}
            new = (named & self.inputs.keys()) - found
            found |= new
            waiting += new
        return found

    def link(self, objects: dict[Path, Path]) -> None:
        kit = self.build / "lib/libassay_kit.a"
        self.must("g++", *objects.values(), *self.digests, kit, "-lhwy", "-o", self.backend)

    def killer(self, suite: str, ops: set[str]) -> str | None:
        """What stops the backend last linked, if anything does."""
        done = self.call(
            *("timeout", "--kill-after=5", str(MOST_SECONDS), self.build / "bin/assay", "run"),
            *("--backend", "exec:./backend", "--suite", suite, "--gate", "disputed,invalid"),
            *("--no-shrink", "--timeout", "20", "--max-timeouts", "1"),
            *(f"--op={op}" for op in sorted(ops)),
        )
        killers = {0: None, 1: suite, 124: "the time limit"}
        if done.returncode not in killers:
            give_up(f"assay ended with {done.returncode}: {done.stderr}")
        return killers[done.returncode]

    def compile(self, mutant: Mutant) -> dict[Path, Path] | None:
        """The objects that differ from the original ones, by source."""
        path = self.folder / SIMD / mutant.file
        original = path.read_text()
        lines = original.splitlines()
        lines[mutant.line - 1] = mutant.after
        path.write_text("\n".join(lines) + "\n")
        try:
            changed = {}
            for source, inputs in self.inputs.items():
                if str(SIMD / mutant.file) not in inputs:
                    continue
                output = source.with_suffix(".mutant.o")
                if self.call(*self.compiler, "-c", source, "-o", output).returncode != 0:
                    return None
                if self.call("cmp", output, self.objects[source]).returncode != 0:
                    changed[source] = output
            return changed
        finally:
            path.write_text(original)

    def judge(self, mutant: Mutant) -> str:
        changed = self.compile(mutant)
        if not changed:
            return "does not compile" if changed is None else "same code"
        self.link(self.objects | changed)
        ops = {op for op, sources in self.reach.items() if sources & changed.keys()}
        for suite in ("smoke", "standard"):
            if killer := self.killer(suite, ops):
                return f"killed by {killer}"
        return "survived"


def op_of(source: Path) -> str:
    return ".".join(source.parent.parts[-2:])


def read_reasons() -> dict[tuple[str, str, str], str]:
    entries = [json.loads(line) for line in SURVIVORS.read_text().splitlines()]
    return {(one["file"], one["before"], one["after"]): one["reason"] for one in entries}


def counted(outcomes: Counter[str]) -> int:
    return outcomes.total() - outcomes["does not compile"] - outcomes["same code"]


def summarize(outcomes: Counter[str], survivors: list[Mutant]) -> int:
    reasons = read_reasons()
    total = counted(outcomes)
    if total == 0:
        give_up("no mutant counted")
    killed = total - len(survivors)
    print(f"\nKilled {killed} of {total} ({killed / total:.1%})")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    by_reason = Counter(reasons.get(mutant.key(), "no reason") for mutant in survivors)
    for reason, count in by_reason.most_common():
        print(f"{count:10} {reason}")
    unexplained = [mutant for mutant in survivors if mutant.key() not in reasons]
    if unexplained:
        print(f"\nKill these with a new case, or give their reasons in tools/{SURVIVORS.name}:")
    for mutant in unexplained:
        print(json.dumps(dict(zip(("file", "before", "after"), mutant.key(), strict=True))))
    return 1 if unexplained else 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where assay was built")
    parser.add_argument("--target", choices=TARGET_FLAGS, default="avx2", help="default: avx2")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--count", type=int, default=200, help="stop after this many that count")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="or after this long")
    parser.add_argument("--listed", action="store_true", help="try only the listed survivors")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each survivor's backend")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    deadline = time.monotonic() + 60 * arguments.minutes
    if not (arguments.build / "bin/assay").exists():
        give_up(f"there is no {arguments.build}/bin/assay; tools/run builds it")
    mutants = shuffled_mutants(arguments.seed)
    if arguments.listed:
        reasons = read_reasons()
        mutants = [mutant for mutant in mutants if mutant.key() in reasons]
    print(f"Drawing from {len(mutants)} mutants, for {arguments.target}", flush=True)
    outcomes: Counter[str] = Counter()
    survivors = []
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder), arguments.build.resolve(), arguments.target)
        for number, mutant in enumerate(mutants, 1):
            if counted(outcomes) >= arguments.count or time.monotonic() > deadline:
                break
            outcome = workshop.judge(mutant)
            outcomes[outcome] += 1
            print(f"{number} {outcome}: {mutant}", flush=True)
            if outcome == "survived":
                survivors.append(mutant)
                if arguments.keep:
                    arguments.keep.mkdir(parents=True, exist_ok=True)
                    shutil.copy(workshop.backend, arguments.keep / str(number))
    return summarize(outcomes, survivors)


if __name__ == "__main__":
    sys.exit(main())

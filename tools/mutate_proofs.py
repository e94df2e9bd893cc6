#!/usr/bin/env python3
"""Holds `assay prove --kernel` against mechanical mutants of our kernels for microcontrollers.

A mutant may be right, so it may be proved. Exits with 1 if the standard suite fails one at a shape
that is proved.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bare_kernels import BARE, TARGETS, kernel_arguments
from mutate import ROOT, Mutant, edits_of

OPS = "add sub mul fully_connected conv_2d depthwise_conv_2d average_pool_2d max_pool_2d quantize"
VERDICTS = {0: "proved", 1: "refuted", 3: "unknown"}
WRONGLY_PROVED = "fails a test at a shape that is proved"
ONLY_TESTED = "fails a test, at a shape that is not proved"


class Subject:
    """The int8 kernel of one op for one target, in a copy of the backend."""

    def __init__(self, program: Path, folder: Path, variant: str, op: str) -> None:
        self.program = program
        self.folder = folder
        self.name = f"{op} {variant}"
        folder.mkdir()
        self.bare = Path(shutil.copytree(BARE, folder / "bare"))
        self.flags = [*kernel_arguments(variant, [op], folder, self.bare), "--type", "i8"]
        self.flags += ["--cc", "clang-22", "--no-shrink", "--jobs", "1"]

    def prove(self, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.program), "prove", *flags, *self.flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in VERDICTS and "could not be" not in done.stderr:
            sys.exit(f"{self.name}: assay ended with {done.returncode}: {done.stderr}")
        return done

    def mutants(self) -> Iterator[Mutant]:
        """Of each line in the functions that the proof runs or could call, reached or not."""
        report = self.folder / "report"
        if self.prove("--report", str(report)).returncode != 0:
            sys.exit(f"{self.name} is not proved without any mutation")
        for file in json.loads((report / "report.json").read_text())["coverage"]:
            path = Path(file["file"])
            lines = path.read_text().splitlines()
            for number in (line["line"] for line in file["lines"]):
                line = lines[number - 1]
                for start, end, edit in edits_of(line):
                    after = line[:start] + edit + line[end:]
                    yield Mutant(path.relative_to(self.bare), number, line, after)

    def judge(self, mutant: Mutant) -> str | None:
        """None if it does not compile."""
        path = self.bare / mutant.file
        original = path.read_text()
        lines = original.splitlines()
        lines[mutant.line - 1] = mutant.after
        path.write_text("\n".join(lines) + "\n")
        try:
            done = self.prove()
            by_a_test = (one for one in (WRONGLY_PROVED, ONLY_TESTED) if one in done.stdout)
            return next(by_a_test, VERDICTS.get(done.returncode))
        finally:
            path.write_text(original)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=12, help="mutants for each op and target")
    parser.add_argument("--variant", choices=TARGETS, action="append")
    parser.add_argument("--op", choices=OPS.split(), action="append")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--assay", type=Path, default=ROOT / "build/bin/assay")
    options = parser.parse_args()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for variant in options.variant or TARGETS:
            for op in options.op or OPS.split():
                subject = Subject(options.assay, Path(folder, variant + op), variant, f"tfl.{op}")
                mutants = list(subject.mutants())
                random.Random(f"{options.seed} {subject.name}").shuffle(mutants)
                left = options.count
                while mutants and left > 0:
                    mutant = mutants.pop()
                    if outcome := subject.judge(mutant):
                        print(f"{subject.name}: {outcome}: {mutant}", flush=True)
                        outcomes[outcome] += 1
                        left -= 1
    for outcome, count in outcomes.most_common():
        print(f"{count} of {outcomes.total()} {outcome}")
    return 1 if outcomes[WRONGLY_PROVED] else 0


if __name__ == "__main__":
    sys.exit(main())

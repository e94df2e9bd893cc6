#!/usr/bin/env python3
"""Scores the suites against the sets of bugs in conformance/tests/held_back.

Each set is a kernel library that was written without sight of the generators. For each bug, this
prints what its author says that it needs beside what the report says, for a reader to compare.
"""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"


@dataclass
class Outcome:
    bug: dict[str, str]
    smoke: bool
    standard: dict[str, Any]


def report_on(number: str, bug: dict[str, str], *flags: str) -> dict[str, Any]:
    backend = BUILD / f"tests/held_back_{number}"
    with tempfile.TemporaryDirectory() as folder:
        command = [str(BUILD / "bin/assay"), "run", "--backend", f"exec:{backend} {bug['name']}"]
        command += ["--op", bug["op"], "--type", "i8", "--report", folder, *flags]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
        report: dict[str, Any] = json.loads(Path(folder, "report.json").read_text())
    return report


def try_bug(number: str, bug: dict[str, str]) -> Outcome:
    smoke = report_on(number, bug, "--suite", "smoke", "--fail-fast", "--no-shrink")
    return Outcome(bug, smoke["verdict"] == "fail", report_on(number, bug))


def gating_groups(report: dict[str, Any]) -> list[dict[str, Any]]:
    return [group for group in report["groups"] if "apart" not in group]


def show(outcome: Outcome) -> None:
    report = outcome.standard
    smoke = "also by smoke" if outcome.smoke else "not by smoke"
    failed = report["summary"]["failed"]
    print(f"{outcome.bug['name']}: {failed} failed, {smoke}, {report['seconds']:.1f} s")
    print(f"  author: {outcome.bug['needs']}")
    for group in gating_groups(report):
        claims = [group["cause"], group["trigger"]["text"], *group["shared"], *group["matches"]]
        print(f"  {group['cases']} cases: {' | '.join(filter(None, claims))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="its number")
    parser.add_argument("bugs", nargs="*", help="only these")
    arguments = parser.parse_args()
    lines = (ROOT / "conformance/tests/held_back" / arguments.set / "bugs.jsonl").read_text()
    bugs = [json.loads(line) for line in lines.splitlines()]
    bugs = [bug for bug in bugs if not arguments.bugs or bug["name"] in arguments.bugs]
    outcomes = []
    with ThreadPoolExecutor(2) as pool:
        for outcome in pool.map(lambda bug: try_bug(arguments.set, bug), bugs):
            show(outcome)
            outcomes.append(outcome)
    groups = [len(gating_groups(outcome.standard)) for outcome in outcomes]
    print(f"standard: {len(bugs) - groups.count(0)} of {len(bugs)}, {groups.count(1)} in one group")
    print(f"smoke: {sum(outcome.smoke for outcome in outcomes)} of {len(bugs)}")


if __name__ == "__main__":
    main()

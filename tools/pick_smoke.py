#!/usr/bin/env python3
"""Adds to vectors/suite/smoke.txt the smallest standard case for each fault that tiny misses."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PICKS = ROOT / "vectors/suite/smoke.txt"
# In lanes. The tiny suite is checked in, so it must stay small.
LARGEST = 12000


def smallest_catchers(suite: str) -> dict[str, tuple[str, int]]:
    command = [str(ROOT / "build/bin/assay"), "score", "--suite", suite, "--json"]
    rows = map(json.loads, subprocess.check_output(command, text=True).splitlines())
    return {row["fault"]: (row["smallest"], row["size"]) for row in rows if row["caught"]}


def main() -> None:
    ids = set(PICKS.read_text().split())
    caught = smallest_catchers("tiny")
    for fault, (case, size) in smallest_catchers("standard").items():
        if fault in caught:
            continue
        print(f"{fault}: {case}" + ("" if size <= LARGEST else ", which is too large"))
        if size <= LARGEST:
            ids.add(case)
    PICKS.write_text("".join(f"{case}\n" for case in sorted(ids)))


if __name__ == "__main__":
    main()

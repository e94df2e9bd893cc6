"""Runs the built program as a user would."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASSAY_BUILD", ROOT / "build"))
ASSAY = str(BUILD / "bin/assay")
SMOKE = ROOT / "vectors/smoke"
SLOW_SUITE = os.environ.get("ASSAY_SLOW_SUITE", "smoke")
IS_FULL = bool(os.environ.get("ASSAY_TEST_FULL"))
# In seconds. A runtime that forks for each case takes minutes over the standard suite.
PATIENCE = 300 if SLOW_SUITE == "smoke" else 1200
PYTHON = BUILD / "runtimes/bin/python"
# The example's right int8 SUB, as a file for --kernel.
SUB_KERNEL = (ROOT / "conformance/examples/my_sub.c").read_text().partition("int main")[0] + (
    'static const assay_op op = {"tfl.sub", sub_i8, "i8", "broadcast=0", true};\n'
    'const assay_backend my_backend = {"my_sub", &op, 1};\n'
)


def xnnpack_list():
    """The known failures of the XNNPACK that this system has."""
    is_newer = "ASSAY_XNNPACK_API:INTERNAL=api_2024" in (BUILD / "CMakeCache.txt").read_text()
    return "xnnpack-2024" if is_newer else "xnnpack"


def assay(*arguments, status=0, stdin=""):
    command = [ASSAY, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=PATIENCE, check=False
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr
    return done


def report_of(*arguments, status=0):
    """The text and the report.json of a `run` or a `check`."""
    done = assay(*arguments, "--report", "report", status=status)
    return done.stdout, json.loads(Path("report/report.json").read_text())


def built_backend(name, *arguments):
    return " ".join([f"exec:'{BUILD}/tests/{name}'", *arguments])


def write_lines(path, objects):
    Path(path).write_text("".join(json.dumps(one) + "\n" for one in objects))
    return path


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def row_case(length, name=None):
    def operand(start):
        return {"type": "i32", "shape": [length], "values": list(range(start, start + length))}

    return {"id": name or f"row/{length}", "op": "tfl.sub", "inputs": [operand(100), operand(1)]}


def rows(count=12):
    """Rows of 1 to `count` elements. The wrong backends misbehave on row/7 alone."""
    return write_lines("rows.jsonl", [row_case(length) for length in range(1, count + 1)])


def sample_of(parameters, step):
    """All of them under tools/test --full."""
    return parameters if IS_FULL else parameters[::step]

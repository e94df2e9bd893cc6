"""Backends in Python: the example, the package, and functions that misbehave."""

import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, assay, report_of, row_case, rows, write_lines

KIT = ROOT / "conformance/kit/python"
EXAMPLE = ROOT / "conformance/examples/my_sub.py"

pytestmark = pytest.mark.usefixtures("kit_on_the_path")


def backend(body, declaration='"tfl.sub"'):
    Path("mine.py").write_text(
        "import ctypes, os, time\n"
        "import numpy as np\n"
        "from assay_kit import *\n"
        "open('starts', 'a').write('.')\n"
        "backend = Backend('mine')\n"
        "seen = []\n"
        f"@backend.op({declaration})\n"
        "def run(call):\n"
        f"{textwrap.indent(body, '    ')}\n"
        "backend.serve()\n"
    )
    return ("--backend", f"exec:'{PYTHON}' mine.py")


def on_row_7(statement):
    return f"a, b = call.inputs\nif a.shape == (7,):\n    {statement}\nreturn a.data - b.data"


def test_the_example_is_short_and_right_and_fails_once_broken():
    assert len(EXAMPLE.read_text().splitlines()) < 20
    run = ("run", "--backend", f"exec:'{PYTHON}' my_sub.py", "--op", "tfl.sub")
    shutil.copy(EXAMPLE, "my_sub.py")
    assert report_of(*run)[1]["summary"]["passed"] > 3000
    Path("my_sub.py").write_text(EXAMPLE.read_text().replace("(0, 6)", "(0, 7)"))
    assert "expected 6, got 7" in assay(*run, "--suite", "smoke", status=1).stdout


def test_pip_installs_it_with_its_types(monkeypatch):
    shutil.copytree(KIT, "source")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site", "./source"]
    subprocess.run(pip, check=True)
    assert Path("site/assay_kit/py.typed").exists()
    monkeypatch.setenv("PYTHONPATH", "site")
    assay("run", "--backend", f"exec:'{PYTHON}' '{EXAMPLE}'", "--vectors", rows())


@pytest.mark.parametrize(
    ("statement", "kind", "words"),
    [
        ("return a.data + b.data", "mismatch", "expected 99"),
        ("return (a.data - b.data).astype('int64')", "mismatch", "i64"),
        ("return (a.data - b.data)[1:]", "mismatch", "[6]"),
        ("return [1]", "protocol", "it returned list, not an array"),
        ("return None", "protocol", "it returned NoneType"),
        ("raise Rejected('no sevens')", "error", "no sevens"),
        ("raise Declined('no sevens')", "declined", "no sevens"),
        ("a.data[0] = 1", "crash", "read-only"),
        ("call.model", "crash", "declare the op with model="),
        ("print('last words', flush=True); os.abort()", "crash", "last words"),
        ("ctypes.string_at(0)", "crash", "SIGSEGV"),
        ("raise SystemExit(3)", "crash", "exited with status 3"),
    ],
)
def test_a_failure_is_blamed_on_its_case(statement, kind, words):
    run = ("run", *backend(on_row_7(statement)), "--vectors", rows(), "--no-shrink")
    text, report = report_of(*run, status=1)
    assert [(one["id"], one["kind"]) for one in report["failures"]] == [("row/7", kind)]
    assert report["summary"]["passed"] == 11
    assert words in text


def test_a_crash_costs_a_fork_and_no_new_start():
    crashing = backend("a, b = call.inputs\nif a.shape[0] % 2: os.abort()\nreturn a.data - b.data")
    _, report = report_of("run", *crashing, "--vectors", rows(100), "--no-shrink", status=1)
    assert (report["summary"]["passed"], report["summary"]["failed"]) == (50, 50)
    assert len(Path("starts").read_text()) <= 3  # a group is tried again on a new start


def test_a_hang_is_a_timeout_and_leaves_no_process():
    hang = on_row_7("open('pid', 'w').write(str(os.getpid())); time.sleep(600)")
    run = ("run", *backend(hang), "--vectors", rows(), "--timeout", 3, "--no-shrink")
    _, report = report_of(*run, status=1)
    assert [(one["id"], one["kind"]) for one in report["failures"]] == [("row/7", "timeout")]
    status = Path("/proc", Path("pid").read_text(), "status")
    assert not status.exists() or "zombie" in status.read_text()


def test_a_hang_while_a_crash_is_tried_again_is_blamed_on_its_case():
    body = "seen.append(1)\n" + on_row_7("os.abort() if len(seen) > 1 else time.sleep(600)")
    run = ("run", *backend(body), "--vectors", rows(100), "--timeout", 3, "--no-shrink")
    _, report = report_of(*run, status=1)
    assert [(one["id"], one["kind"]) for one in report["failures"]] == [("row/7", "timeout")]


def test_a_crash_that_needs_earlier_cases_says_so_and_isolation_avoids_it():
    body = "seen.append(1)\n" + on_row_7("len(seen) > 1 and os.abort()")
    text = assay("run", *backend(body), "--vectors", rows(), "--no-shrink", status=1).stdout
    assert "but only after other cases" in text
    assay("run", *backend(body, '"tfl.sub", isolate=True'), "--vectors", rows())


def test_printing_does_no_harm_and_large_cases_go_through():
    vectors = write_lines("large.jsonl", [row_case(7), row_case(300000)])
    run = ("run", *backend(on_row_7("print('hello')")), "--vectors", vectors, "--show-stderr")
    assert "hello" in assay(*run).stderr


def test_a_bare_kernel_gets_prepared_parameters():
    body = """
p = {tag: values[0] for tag, values in call.prepared.items()}
def rescale(x, multiplier, shift):
    return (x * multiplier + (1 << (30 - shift))) >> (31 - shift)
a, b = (x.data.astype(np.int64) for x in call.inputs)
u = rescale((a + p[4]) << p[3], p[5], p[6])
v = rescale((b + p[7]) << p[3], p[8], p[9])
return np.clip(rescale(u - v, p[11], p[12]) + p[10], p[1], p[2]).astype(np.int8)"""
    declaration = '"tfl.sub", types="i8", prepared=True'
    selection = ("--suite", "smoke", "--op", "tfl.sub")
    text = assay("run", *backend(body, declaration), *selection, status=1).stdout
    assert "comes from profile single-rounding" in text
    assay("run", *backend(body, declaration + ', profile="single-rounding"'), *selection)


def test_a_type_that_numpy_lacks_comes_as_bits():
    body = "vector, position = call.inputs\nreturn vector.data.flat[int(position.data)]"
    vector = {"type": "bf16", "shape": [2], "bits": ["0x3f80", "0xff81"]}
    position = {"type": "i32", "shape": [], "values": [1]}
    case = {"op": "vector.extractelement", "inputs": [vector, position]}
    vectors = write_lines("bf16.jsonl", [case])
    assay("run", *backend(body, '"vector.extractelement"'), "--vectors", vectors)


def test_a_map_is_answered_with_text():
    selection = ("--suite", "smoke", "--filter", "affine.simplify/map/*/0")
    assay("run", *backend("return call.attr_text('map')", '"affine.simplify"'), *selection)

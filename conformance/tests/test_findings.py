"""The scripts in docs/findings, and the faults of the runtimes that the suite must find."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PYTHON, ROOT, report_of
from projects import succeed
from test_runtimes import flags_of

PAGES = sorted(ROOT.glob("docs/findings/*.md"))
SCRIPTS = {
    f"{page.stem}/{name}": script
    for page in PAGES
    for name, script in re.findall(r"(?s)## `([^`]+)`.*?```python\n(.*?)```", page.read_text())
}
# These show only on some processors, or with some contents of stray memory.
UNSTEADY = {"litert-xnnpack/int4-wrap", "tflm/unset-padding", "tflm/U1"}
BOTH = ("litert:reference", "tflm")
# the runtimes, the op, the type, the entry
FAULTS = [
    (BOTH, "div", "i8", "far-quotient"),
    (BOTH, "greater", "i8", "large-scale"),
    (BOTH, "equal", "i8", "coarse-steps"),
    (BOTH, "softmax", "i8", "long-sum"),
    (BOTH, "svdf", "i8", "clamping-activation"),
    (["tflm"], "relu6", "i8", "input-scale"),
    (["tflm"], "greater", "i16", "no-multipliers"),
    (["tflm"], "space_to_batch_nd", "i8", "unset-padding"),
    (["tflm"], "transpose_conv", "i16-b32", "narrow-bias"),
    (["tflm"], "depthwise_conv_2d", "i16-b32", "narrow-bias"),
    (["tflm"], "add", "i32", "no-activation"),
    (["tflm"], "add_n", "i8", "extra-offset"),
    (["tflm"], "cumsum", "i8", "extra-offset"),
    (["tflm"], "zeros_like", "i8", "level-zero"),
    (["tflm"], "svdf", "i8xi8", "state-wrap"),
    (["tflm"], "svdf", "i8", "no-bias"),
    (["tflm"], "mean", "f32", "many-axes"),
    (["tflm"], "prelu", "f32", "five-axes"),
    (["litert:reference"], "svdf", "i8xi8", "narrow-state"),
    (["litert:reference"], "depthwise_conv_2d", "i16xi4", "packed-weights"),
    (["litert:reference"], "neg", "i8", "raw-levels"),
]


def run(script):
    """An alarm ends a script that hangs."""
    command = [PYTHON, "-c", f"import signal; signal.alarm(5)\n{script}"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_pages_are_fresh():
    succeed(sys.executable, ROOT / "tools/findings.py", "fresh")
    assert {page.name: page.read_text() for page in Path("fresh").iterdir()} == {
        page.name: page.read_text() for page in PAGES
    }


@pytest.mark.parametrize("name", sorted(set(SCRIPTS) - UNSTEADY))
def test_each_script_shows_its_bug(name):
    done = run(SCRIPTS[name])
    is_killed = done.returncode < 0
    assert is_killed or re.search(r"(?m)^(Assertion|Runtime|Value|onert.*)Error", done.stderr), (
        done.stderr
    )


def test_a_script_passes_on_a_runtime_without_its_bug():
    case, own = SCRIPTS["tflm/input-scale"], SCRIPTS["litert/far-quotient"]
    assert run(case.partition("from ")[0] + "from " + own.partition("from ")[2]).returncode == 0


@pytest.mark.parametrize(
    ("backend", "op", "label", "name"),
    [(backend, *rest) for backends, *rest in FAULTS for backend in backends],
)
def test_the_standard_suite_finds(backend, op, label, name):
    selection = ("--op", f"tfl.{op}", "--type", label, "--gate", "disputed")
    _, report = report_of("run", *flags_of(backend), *selection)
    assert any(reason.startswith(f"{name}:") for reason in report["excuses"])

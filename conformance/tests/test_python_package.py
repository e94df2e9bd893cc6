"""The package `assay`: the reference on NumPy arrays, and the plugin for pytest."""

import os
import re
import shutil
import subprocess
import textwrap
import tomllib
from pathlib import Path

import pytest
from harness import BUILD, PYTHON, ROOT

EXAMPLE = ROOT / "conformance/examples/test_my_kernels.py"


@pytest.fixture(autouse=True)
def package_on_the_path(monkeypatch):
    folders = (
        ROOT / "conformance/python",
        ROOT / "conformance/kit/python",
        BUILD / "packages/pytest",
    )
    monkeypatch.setenv("PYTHONPATH", ":".join(map(str, folders)))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PATH", f"{BUILD}/bin:{os.environ['PATH']}")


def python(*arguments, status=0):
    done = subprocess.run([PYTHON, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return (done.stdout + done.stderr).strip()


def value_of(expression, status=0):
    names = "import assay, numpy as np; from assay import Input, Output; "
    return python("-c", f"{names}print(repr({expression}))", status=status).splitlines()[-1]


def run_pytest(*flags, status=0):
    return python("-m", "pytest", "-p", "assay.pytest_plugin", "-v", *flags, status=status)


def test_the_manual_is_true():
    assert "passed" in python("-m", "doctest", "-v", ROOT / "docs/python.md")


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("'tfl.sub', np.int32(2), np.array([[5, 1]], '>i4').T", "array([[-3],"),
        ("'tfl.less', np.float32([1, np.nan]), np.float32(2)", "array([ True, False])"),
        (
            "'arith.subf', np.float16([np.inf, -0.0]), np.float16([np.inf, 0])",
            "array([nan, -0.], dtype=float16)",
        ),
        (
            "'arith.subf', *(Input(np.uint16([x]), type='bf16') for x in (0x4000, 0x3f80))",
            "array([16256], dtype=uint16)",
        ),
        ("'arith.addi', Input([7], type='i4'), Input([1], type='i4')", "array([-8], dtype=int8)"),
        ("'arith.shli', np.int8([1, 1]), np.int8([1, 9])", "masked_array(data=[2, --],"),
        (
            "'tfl.unpack', np.float32([[1], [2]]), axis=0, num=2",
            "(array([1.], dtype=float32), array([2.], dtype=float32))",
        ),
        ("'tfl.add', np.int64([2**62]), np.int64([2**62 - 1])", "array([9223372036854775807])"),
        (
            "'tfl.add', np.zeros((0, 2), 'f4'), np.float32(1)",
            "array([], shape=(0, 2), dtype=float32)",
        ),
    ],
)
def test_arrays_go_to_the_reference_and_back(call, result):
    assert value_of(f"repr(assay.evaluate({call})).splitlines()[0]") == repr(result)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("'tfl.sub', [1, 2], [1, 2, 3]", r"Invalid: tfl.sub.C\d"),
        ("'arith.divsi', [1], [0]", "Unspecified: arith.divsi.U1"),
        ("'tfl.add', *[Input(np.int8([1]), scale=1)] * 2", "Unspecified: .*output=assay.Output"),
        ("'tfl.subb', [1], [1]", 'Error: .*did you mean "tfl.sub"'),
        ("'tfl.sub', [1], [1], activaton='RELU'", 'Error: .*did you mean "activation"'),
        ("'tfl.sub', [1j], [1j]", "TypeError: .*complex128"),
        ("'arith.negf', Input([1.5], type='bf16')", "TypeError: .*its bits"),
    ],
)
def test_a_bad_call_says_why(call, error):
    assert re.search(error, value_of(f"assay.evaluate({call})", status=1))


def test_a_check_takes_what_the_reference_allows_and_no_more():
    call = "assay.check('tfl.logistic', np.float32([0.3]), got=np.uint32([{}]).view('f4'))"
    assert value_of(call.format("0x3F130EAC")) == "None"
    assert value_of(call.format("0x3F130EAD"), status=1).startswith("FAIL: 1 of 1")


@pytest.mark.skipif(not os.environ.get("ASSAY_MODELS"), reason="ASSAY_MODELS is not set")
def test_a_model_gives_what_tflite_micro_does():
    model = Path(os.environ["ASSAY_MODELS"], "hello_world_int8.tflite")
    script = f"""
        import assay, numpy as np
        from tflite_micro.python.tflite_micro import runtime
        theirs = runtime.Interpreter.from_file("{model}")
        for x in np.int8([[[-100]], [[3]]]):
            theirs.set_input(x, 0)
            theirs.invoke()
            assert assay.evaluate_model("{model}", x) == theirs.get_output(0)"""
    python("-c", textwrap.dedent(script))
    assert "array 0" in value_of(f"assay.evaluate_model('{model}', np.float32([1, 2]))", 1)
    assert "more arrays" in value_of(f"assay.evaluate_model('{model}', *np.int8([[[1]]] * 2))", 1)


def test_a_kernel_becomes_a_test_for_each_op_and_type():
    shutil.copy(EXAMPLE, ".")
    printed = run_pytest("--assay=--suite smoke")
    assert re.findall(r"::backend::(\S+) PASSED", printed) == ["tfl.maximum-i32", "tfl.maximum-i64"]


def test_a_failure_has_the_report_and_a_replay_that_works():
    Path("mine/helpers").mkdir(parents=True)
    Path("mine/__init__.py").touch()
    Path("mine/helpers/__init__.py").write_text("print('loaded')\nBIG = 2**40\n")
    wrong = "np.maximum(a.data, b.data) + (b.data > BIG).astype(a.dtype)"
    source = EXAMPLE.read_text().replace("np.maximum(a.data, b.data)", wrong)
    Path("mine/test_it.py").write_text("from .helpers import BIG\n" + source)
    Path("pytest.ini").write_text("[pytest]\nassay_flags = --suite smoke\n")
    printed = run_pytest("--assay-report", "my reports", "--junitxml=junit.xml", status=1)
    assert "1 failed, 1 passed" in printed
    assert "FAIL tfl.maximum i64" in Path("junit.xml").read_text()
    assert len(list(Path("my reports").glob("*/index.html"))) == 2
    replay = re.search(r"replay: +(.*)", printed)[1]
    assert subprocess.run(replay, shell=True, check=False).returncode == 1


def test_a_misspelt_op_is_an_error_even_beside_a_right_one():
    second = '@backend.op("tfl.minimun")\n@backend.op('
    Path("test_it.py").write_text(EXAMPLE.read_text().replace("@backend.op(", second))
    assert 'did you mean "tfl.minimum"' in run_pytest(status=2)


def test_a_module_has_flags_of_its_own():
    Path("test_one.py").write_text(EXAMPLE.read_text() + 'assay_flags = "--type i64"\n')
    shutil.copy(EXAMPLE, "test_two.py")
    tests = re.findall(r"(\w+).py::backend::.*-(\w+) PASSED", run_pytest("--assay=--suite smoke"))
    assert tests == [("test_one", "i64"), ("test_two", "i32"), ("test_two", "i64")]


def test_the_extras_have_the_versions_that_are_tested():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    tested = (ROOT / "conformance/backends/runtimes/requirements.txt").read_text().split()
    pins = {pin.partition(";")[0] for pin in extras.pop("runtimes")}
    assert (
        pins == {pin for (pin,) in extras.values()} == {pin for pin in tested if "numpy" not in pin}
    )

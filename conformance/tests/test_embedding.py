"""Other projects that use assay, by find_package, by FetchContent and by pip."""

import os
import re
import shutil
from pathlib import Path

import pytest
from harness import ASSAY, BUILD, ROOT, assay
from installed import install_and_move, repository_url
from projects import configure, succeed

EXAMPLES = ROOT / "conformance/examples"
FIND = "find_package(assay 0.1 REQUIRED)\n"


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return install_and_move(tmp_path_factory.mktemp("install"))


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    return repository_url(tmp_path_factory.mktemp("repository"))


def fetching(url, which):
    """The manual's lines, with our URL."""
    blocks = re.findall(r"```cmake\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.DOTALL)
    block = [block for block in blocks if "FetchContent" in block][which]
    return block.replace("${ASSAY_GIT_URL}", url)


def build(folder):
    succeed("cmake", "--build", f"{folder}/build", "--parallel", os.cpu_count(), timeout=1500)


def ctest(folder, status=0):
    return succeed("ctest", "--test-dir", f"{folder}/build", "--output-on-failure", status=status)


def plant_a_fault(kernel):
    Path(kernel).write_text(re.sub(r"high < 0 \? .* : ", "", Path(kernel).read_text()))


def check_the_example(getting_assay, *options):
    folder = Path(shutil.copytree(EXAMPLES, "my project"), "embed")
    lists = folder / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace(FIND, getting_assay))
    configure(folder, *options)
    build(folder)
    assert re.fullmatch(
        r"8\n0\nd0 floordiv 4\nnot at -?\d*[13579]\n", succeed(folder / "build/ask")
    )
    assert re.findall(r"Test #\d: (\S+) .* Passed", ctest(folder)) == [
        "MySub.tfl_sub_i8",
        "conformance",
    ]
    plant_a_fault("my project/my_sub.c")
    build(folder)
    printed = ctest(folder, status=1)
    assert "2 tests failed out of 2" in printed
    assert printed.count("comes from fault sub-shift-ties-up") == 2
    assert (folder / "build/conformance-report/junit.xml").exists()


def test_find_package(tree):
    check_the_example(FIND, f"-DCMAKE_PREFIX_PATH={tree}")


def test_fetch_content(url):
    # A project's own flags must not reach the reference's results. -O0 is the quickest to build.
    check_the_example(fetching(url, 0), "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-ffast-math")


def test_the_kit_alone_needs_only_a_c_compiler(url):
    Path("kit user").mkdir()
    shutil.copy(EXAMPLES / "my_sub.c", "kit user")
    Path("kit user/CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
        project(kit_user C)
        {fetching(url, 1)}
        add_executable(my_sub my_sub.c)
        target_link_libraries(my_sub PRIVATE assay::kit)
        enable_testing()
        assay_add_test(NAME conformance BACKEND my_sub OPTIONS --suite smoke)"""
    )
    hidden = "-DCMAKE_IGNORE_PATH=/usr/include;/include"
    configure("kit user", hidden, "-DCMAKE_CXX_COMPILER=/bin/false", f"-DASSAY={ASSAY}")
    build("kit user")
    assert "100% tests passed" in ctest("kit user")


def test_one_call_registers_firmware():
    assay("init", "board", "--op", "tfl.sub", "--target", "cortex-m4")
    with Path("board/CMakeLists.txt").open("a") as lists:
        lists.write("assay_add_test(NAME quick BACKEND backend OPTIONS --suite smoke)\n")
    configure("board")
    build("board")
    assert "qemu:cortex-m4:" in succeed("ctest", "--test-dir", "board/build", "-V", "-R", "quick")


def test_google_test_and_rapidcheck_from_an_installed_tree(tree):
    Path("CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
        project(tests CXX)
        find_package(assay REQUIRED COMPONENTS gtest property)
        add_executable(tests tests.cpp)
        target_compile_definitions(tests PRIVATE "BACKENDS=\\"{tree}/libexec/assay\\"")
        target_link_libraries(tests assay::gtest assay::property rapidcheck gtest_main gtest)"""
    )
    Path("tests.cpp").write_text(
        """#include <assay/gtest.h>
        #include <assay/property.h>
        #include <rapidcheck/gtest.h>
        ASSAY_CONFORMANCE_TESTS(All, "simd", "--suite", "smoke");
        ASSAY_CONFORMANCE_TESTS(Some, "fault:sub-shift-ties-up", "--suite", "smoke",
                                "--op", "tfl.sub");
        ASSAY_CONFORMANCE_TESTS(Idle, "simd", "--suite", "smoke",
                                "--op", "tfl.add", "--op", "affine.simplify");
        ASSAY_CONFORMANCE_TESTS(Logs, "exec:echo my kernels >&2; '" BACKENDS "/simd'",
                                "--show-stderr", "--suite", "smoke", "--op", "tfl.add");
        ASSAY_CONFORMANCE_TESTS(Absent, "exec:./it's absent");
        RC_GTEST_PROP(Simd, Conforms, ()) {
          static const assay::Subject subject("simd", "tfl.mul");
          assay::conforms(subject);
        }"""
    )
    configure(".", f"-DCMAKE_PREFIX_PATH={tree}")
    build(".")
    printed = succeed("build/tests", status=1)
    passed = set(re.findall(r"\[ +OK \] (\S+)", printed))
    assert set(re.findall(r"\[  FAILED  \] (\w+\.\w+)", printed)) == {
        "Absent.Starts",
        "Idle.Starts",
        *(f"Some.tfl_sub_{name}" for name in ("i8", "ui8", "i16")),
    }
    assert {"Simd.Conforms", "Logs.tfl_add_i8", "Some.tfl_sub_i32", "All.tfl_conv_2d_i8"} <= passed
    assay("run", "--backend", "simd", "--suite", "smoke", "--report", "report")
    judged = len(Path("report/require.jsonl").read_text().splitlines())
    assert len([name for name in passed if name.startswith("All.")]) == judged


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_python_kit_installs(source, url, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", (BUILD / "packages/wheels").as_uri())
    succeed("/usr/bin/python3", "-m", "venv", "venv")
    wanted = f"git+{url}#subdirectory=conformance/kit/python"
    if source == "wheel":
        shutil.copytree(ROOT / "conformance/kit/python", "sources")
        succeed("venv/bin/pip", "wheel", "--no-deps", "./sources")
        shutil.rmtree("sources")
        (wanted,) = Path().glob("assay_kit-*.whl")
    succeed("venv/bin/pip", "install", "--no-compile", wanted)
    assert list(Path("venv").glob("lib/*/site-packages/assay_kit/py.typed"))
    shutil.copy(EXAMPLES / "my_sub.py", ".")
    run = ("run", "--backend", "exec:venv/bin/python my_sub.py", "--suite", "smoke")
    assert "PASS" in assay(*run).stdout

"""The manual's commands, and what the kit and the build ask of a machine."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT

KIT = ROOT / "conformance/kit"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )


def without_times(text):
    """And without the number of a proof's shapes, which depends on the compiler."""
    return re.sub(r"\(\d+\.\d s\)|(?<=proved at )\d+", "", text)


PAGES = [str(path.relative_to(ROOT)) for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", [page for page in sorted(PAGES) if blocks(page, "console")])
def test_transcripts_in_the_manual_are_true(page):
    Path("conformance").symlink_to(ROOT / "conformance")
    Path("vectors").symlink_to(ROOT / "vectors")
    Path("build").symlink_to(BUILD)
    environment = {**os.environ, "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    steps = re.findall(
        r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    )
    assert steps
    for command, printed in steps:
        done = subprocess.run(
            command, shell=True, env=environment, capture_output=True, text=True, check=False
        )
        pattern = re.escape(without_times(printed)).replace(re.escape(" ...\n"), r" .*\n")
        pattern = pattern.replace(re.escape("...\n"), r"(.*\n)*")
        assert re.fullmatch(pattern, without_times(done.stdout + done.stderr)), (
            done.stdout + done.stderr
        )


def test_the_manual_shows_the_example_as_it_is():
    assert (ROOT / "conformance/examples/my_sub.c").read_text() in blocks("docs/backends.md", "c")
    example = (ROOT / "conformance/examples/property_test.cpp").read_text()
    assert example in blocks("docs/fuzzing.md", "cpp")
    example = (ROOT / "conformance/examples/my_sub.py").read_text()
    assert example in blocks("docs/python.md", "python")
    example = (ROOT / "conformance/examples/test_my_kernels.py").read_text()
    assert example in blocks("docs/python.md", "python")
    for example in (ROOT / "conformance/examples/embed").iterdir():
        assert example.read_text() in blocks("docs/embedding.md", "(?:cmake|cpp)")


def test_links_in_the_manual_lead_somewhere():
    for page in (ROOT / name for name in PAGES):
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / target).exists(), f"{page}: {target}"
        for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text()):
            linked = (page.parent / target if target else page).read_text().lower()
            titles = [re.sub(r"[^\w -]", "", title) for title in re.findall("(?m)^#+ (.*)", linked)]
            assert anchor in [title.replace(" ", "-") for title in titles], f"{page}: {anchor}"


def test_each_slow_test_exists():
    tests = ROOT / "conformance/tests"
    for line in (tests / "slow.txt").read_text().splitlines():
        module, name = line.partition("[")[0].split("::")
        assert f"\ndef test_{name}" in (tests / f"test_{module}.py").read_text(), line


def test_the_manual_has_a_page_for_each_op():
    for op in (ROOT / "reference/ops/manifest.txt").read_text().split():
        assert f"docs/ops/{op.replace('/', '.')}.md" in PAGES


def test_no_rule_has_the_id_of_a_retired_one():
    lists = 0
    for page in (ROOT / "docs/ops").glob("*.md"):
        words = page.read_text()
        for retired in re.findall(r"The rules? ([^.]*) (?:is|are) \[retired\]", words):
            lists += 1
            for rule in re.findall(r"[CU]\d+", retired):
                assert f"`{page.stem}.{rule}`" not in words
    assert lists > 0


def test_the_kit_is_freestanding_c99():
    own_headers = subprocess.check_output(["cc", "-print-file-name=include"], text=True).strip()
    flags = [
        "-std=c99",
        "-pedantic-errors",
        "-O2",
        "-ffreestanding",
        "-fno-stack-protector",
        "-nostdinc",
    ]
    sources = KIT.glob("src/**/*.c")
    subprocess.run(
        [
            "cc",
            *flags,
            "-I",
            own_headers,
            "-I",
            KIT / "include",
            "-r",
            "-nostdlib",
            *sources,
            "-o",
            "kit.o",
        ],
        check=True,
    )
    needed = subprocess.check_output(
        ["nm", "--undefined-only", "--just-symbols", "kit.o"], text=True
    ).split()
    assert set(needed) <= {"memcmp", "memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"}


def test_a_missing_package_is_named():
    hidden = "-DCMAKE_IGNORE_PATH=/usr/include;/include"
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", "bare", hidden], capture_output=True, text=True, check=False
    )
    assert done.returncode != 0
    assert re.search(r"apt-get install .*libhwy-dev", done.stderr)

"""cmake --install, the Debian package, and shell completion."""

import os
import re
from pathlib import Path

import pytest
from harness import BUILD, ROOT, assay
from installed import install_and_move
from projects import configure, succeed


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return install_and_move(tmp_path_factory.mktemp("install"))


def test_nothing_installed_leads_back_to_the_sources_or_the_build(tree):
    files = [path for path in tree.rglob("*") if path.is_file()]
    assert len(files) > 300
    for path in files:
        assert path.resolve().is_relative_to(tree)
        content = path.read_bytes()
        for place in (ROOT, BUILD, tree.parent / "first"):
            assert f"{place}/".encode() not in content, path


@pytest.mark.parametrize(
    ("backend", "op"),
    [
        ("simd", "tfl.conv_2d"),
        ("eigen", "tfl.sub"),
        ("xnnpack", "tfl.dequantize"),
        ("mlir:jit", "vector.extractelement"),
        ("mlir:flatten", "affine.apply"),
        ("mcu:cortex-m4:portable", "tfl.sub"),
        ("litert:reference", "tfl.reshape"),
    ],
)
def test_backends_run_from_a_moved_tree(tree, backend, op, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    monkeypatch.setenv("ASSAY_PYTHON", str(BUILD / "runtimes/bin/python"))
    Path("assay").symlink_to(tree / "bin/assay")
    known = tree / "share/assay/conformance/known/mlir-22-flatten.jsonl"
    run = ("./assay", "run", "--backend", backend, "--op", op, "--known", known)
    assert "PASS" in succeed(*run, "--vectors", tree / "share/assay/vectors/smoke")


@pytest.mark.parametrize("board", ["cortex-m0", "cortex-m4", "cortex-m55", "rv32"])
def test_installed_firmware_needs_only_qemu(tree, board):
    for emulator in ("qemu-system-arm", "qemu-system-riscv32"):
        Path(emulator).symlink_to(f"/usr/bin/{emulator}")
    run = (tree / "bin/assay", "run", "--backend", f"mcu:{board}", "--suite", "smoke")
    assert "PASS" in succeed("env", f"PATH={Path.cwd()}", *run, "--op", "tfl.add")


def test_a_moved_tree_names_a_fault_and_starts_a_project(tree):
    program = tree / "bin/assay"
    wrong = ("--backend", "fault:sub-shift-ties-up", "--suite", "smoke")
    assert "comes from fault sub-shift-ties-up" in succeed(program, "run", *wrong, status=1)
    succeed(program, "init", "my sub", "--op", "tfl.mul")
    configure("my sub")
    assert "PASS" in succeed("cmake", "--build", "my sub/build", "--target", "check")


def test_the_installed_manual_has_what_it_links_to(tree):
    pages = list((tree / "share/doc/assay").rglob("*.md"))
    assert len(pages) > 30
    for page in pages:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / target).exists(), f"{page}: {target}"


def test_the_debian_package():
    succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    (package,) = Path().glob("assay_*.deb")
    needs = {need.split()[0] for need in succeed("dpkg-deb", "-f", package, "Depends").split(",")}
    assert needs >= {"libz3-4", "libisl23", "libmpfr6", "libhwy1", "libssl3", "libfmt9"}
    assert not [need for need in needs if need.endswith("-dev")]
    succeed("dpkg-deb", "-x", package, "root")
    assert "Apache License" in Path("root/usr/share/doc/assay/copyright").read_text()
    assert "PASS" in succeed("root/usr/bin/assay", "run", "--backend", "simd", "--suite", "smoke")


def offered_by_bash(tree, line):
    script = """source "$1"; COMP_LINE=$2; COMP_POINT=${#2}
        _assay assay "${2##*[ :=]}"; echo "${COMPREPLY[@]}" """
    completion = tree / "share/bash-completion/completions/assay"
    path = f"PATH={tree}/bin:{os.environ['PATH']}"
    return succeed("env", path, "bash", "-c", script, "-", completion, line).split()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("assay f", ["fuzz", "flatten"]),
        ("assay run --su", ["--suite"]),
        ("assay run --suite ", ["tiny", "smoke", "standard", "exhaustive"]),
        (
            "assay gen --op tfl.sq",
            [f"tfl.sq{n}" for n in ("rt", "uare", "uared_difference", "ueeze")],
        ),
        ("assay run --backend mcu:cortex-m5", ["cortex-m55"]),
        ("assay run --backend fault:sub-shift-ties-u", ["sub-shift-ties-up"]),
        ("assay run --backend=mcu:cortex-m5", ["cortex-m55"]),
        ("assay run --suite=s", ["smoke", "standard"]),
        ("assay run --gate ", ["disputed", "invalid"]),
        ("assay run --type i8x", ["i8xi4", "i8xi8"]),
        ("assay explain --against sub-shift-ties-u", ["sub-shift-ties-up"]),
        ("assay prove --rounding to_", ["to_nearest_even", "to_nearest_away"]),
        ("assay run --no-shrink --no", ["--no-shrink"]),
        ("assay list pr", ["predicates", "profiles"]),
        ("assay run --vectors ", []),
    ],
)
def test_completion_in_bash(tree, line, words):
    assert sorted(offered_by_bash(tree, line)) == sorted(words)


def test_completion_in_zsh(tree):
    script = """compadd() { print ${(P)2} }; _files() { print files }; compset() {}
        fpath=($1); autoload _assay
        words=($2 run --suite s); CURRENT=4; _assay
        words=($2 run --vectors ''); _assay"""
    folder = tree / "share/zsh/vendor-completions"
    printed = succeed("zsh", "-fc", script, "-", folder, tree / "bin/assay")
    assert printed == "smoke standard\nfiles\n"


def test_every_help_has_an_example_with_its_own_flags():
    commands = assay("--complete", "").stdout.split()
    assert len(commands) > 10
    assert "Example:\n  assay run" in assay("--help").stdout
    for command in commands:
        usage, example = assay(command, "--help").stdout.split("Example:\n")
        assert example.startswith(f"  assay {command} ")
        for flag in re.findall(r" (--[a-z-]+)", example):
            assert f" {flag} " in usage

"""The kernel that `assay init` writes for each TFLite op passes, on the host and on a Cortex-M4."""

import shutil

import pytest
from harness import ROOT, SLOW_SUITE, assay, report_of, sample_of
from projects import configure, succeed

MANIFEST = (ROOT / "reference/ops/manifest.txt").read_text().split()
OPS = [op.replace("/", ".") for op in MANIFEST if op.startswith("tfl/") and op != "tfl/model"]
BACKENDS = {"host": "exec:{}/build/backend", "cortex-m4": "qemu:cortex-m4:{}/build/backend.elf"}


@pytest.fixture(scope="module", params=BACKENDS)
def project(request, tmp_path_factory):
    """One project serves every op, so that the kit is compiled once."""
    folder = tmp_path_factory.mktemp("starters") / "project"
    assay("init", folder, "--op", "tfl.sub", "--target", request.param)
    configure(folder)
    return folder, request.param


@pytest.mark.parametrize("op", OPS)
def test_it_passes(project, op):
    folder, target = project
    # The starters have no code of their own for a target, so a sample shows that they build for it.
    if target != "host" and op not in sample_of(OPS, 8):
        pytest.skip("left to tools/test --full")
    assay("init", "new", "--op", op, "--target", target)
    shutil.copy("new/kernel.c", folder)
    succeed("cmake", "--build", folder / "build")
    # test_derived.py gives the derived starters the standard suite.
    is_handwritten = (ROOT / f"conformance/templates/{op}.c").exists()
    run = ("run", "--backend", BACKENDS[target].format(folder), "--op", op, "--jobs", 1)
    _, report = report_of(*run, "--suite", SLOW_SUITE if is_handwritten else "smoke")
    assert report["summary"]["passed"] > 0

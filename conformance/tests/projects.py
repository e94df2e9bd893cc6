"""Builds what `assay init` writes."""

import subprocess
from pathlib import Path

from harness import ROOT, assay

QEMU = {
    "cortex-m0": ["qemu-system-arm", "-M", "microbit"],
    "cortex-m4": ["qemu-system-arm", "-M", "mps2-an386"],
    "rv32": ["qemu-system-riscv32", "-M", "virt", "-bios", "none"],
}
HEADLESS = ["-nodefaults", "-display", "none", "-monitor", "none"]
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


def succeed(*command, status=0, timeout=200):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=timeout, check=False
    )
    assert (done.returncode != 0) == (status != 0), done.stdout[-3000:] + done.stderr
    return done.stdout


def starter_source(op):
    (path,) = ROOT.glob(f"conformance/templates/**/{op}.c")
    return path.read_text()


def configure(folder, *options):
    succeed("cmake", "-G", "Ninja", "-S", folder, "-B", f"{folder}/build", *options)


def firmware(folder, target, *options, faulting=False):
    assay("init", folder, "--op", "tfl.sub", "--target", target)
    if faulting:
        source = ROOT / "conformance/tests/backends/faulting.c"
        Path(folder, "kernel.c").write_text(source.read_text())
    configure(folder, *options)
    succeed("cmake", "--build", f"{folder}/build")
    return Path(folder, "build/backend.elf").resolve()


def flash_of(*objects):
    text, data, *_ = succeed("arm-none-eabi-size", "--totals", *objects).splitlines()[-1].split()
    return int(text) + int(data)

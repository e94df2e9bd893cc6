"""Runs the program `assay`."""

import subprocess
from functools import cache
from importlib import metadata
from os import PathLike

_CANNOT_DO_THE_JOB = 2


class Error(Exception):
    """assay could not do the job. The text says why."""


@cache
def _program() -> str:
    """The wheel's own, since its folder need not be on the PATH."""
    for wheel in metadata.distributions(name="assay-conformance"):
        for file in wheel.files or []:
            if file.match("bin/assay"):
                return str(file.locate())
    return "assay"


def run(*arguments: str | PathLike[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Returns if assay has come to a verdict, whichever it is."""
    done = subprocess.run(
        [_program(), *arguments], input=stdin, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode == _CANNOT_DO_THE_JOB or done.returncode < 0:
        why = (done.stdout + done.stderr).strip().removeprefix("assay: <stdin>:1: ")
        raise Error(why or f"assay ended with {done.returncode}")
    return done

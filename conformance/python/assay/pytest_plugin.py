"""Turns each Backend in a test module into a test for each of its ops and types."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import pytest
from assay_kit import Backend

from ._program import Error, run


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "more flags for `assay run`, such as '--suite smoke --known known.jsonl'"
    parser.addini("assay_flags", about, type="args")
    group = parser.getgroup("assay")
    group.addoption("--assay", action="append", default=[], metavar="FLAGS", help=about)
    group.addoption("--assay-report", metavar="DIR", help="write each test's report under DIR")


def pytest_pycollect_makeitem(
    collector: pytest.Module | pytest.Class, name: str, obj: object
) -> pytest.Collector | None:
    if isinstance(obj, Backend) and isinstance(collector, pytest.Module):
        return BackendTests.from_parent(collector, name=name, module=collector.obj)
    return None


def _folders_beyond_the_usual() -> list[str]:
    """Those that pytest or a conftest.py has added, without which the module may not import."""
    own = (sys.prefix, sys.base_prefix)
    return [os.path.abspath(folder) for folder in sys.path if not folder.startswith(own)]


class BackendTests(pytest.Collector):
    def __init__(self, *, name: str, parent: pytest.Module, module: ModuleType) -> None:
        super().__init__(name=name, parent=parent)
        serve = [sys.executable, "-m", "assay._serve", str(self.path), module.__name__, name]
        self.flags = [
            "--backend=exec:" + shlex.join([*serve, *_folders_beyond_the_usual()]),
            *self.config.getini("assay_flags"),
            *shlex.split(getattr(module, "assay_flags", "")),
            *(word for some in self.config.getoption("assay") for word in shlex.split(some)),
        ]

    def collect(self) -> Iterator[pytest.Item]:
        try:
            listed = run("run", *self.flags, "--list").stdout
        except Error as error:
            raise self.CollectError(str(error)) from None
        for line in listed.splitlines():
            flags = [*self.flags, "--only", line]
            yield KernelTest.from_parent(self, name=line.replace(" ", "-"), flags=flags)


class KernelTest(pytest.Item):
    def __init__(self, *, name: str, parent: BackendTests, flags: list[str]) -> None:
        super().__init__(name=name, parent=parent)
        self._flags = flags
        if folder := self.config.getoption("assay_report"):
            own = re.sub(r"[^\w.-]+", "-", self.nodeid)
            self._flags += ["--report", str(self.config.invocation_params.dir / folder / own)]

    def runtest(self) -> None:
        try:
            done = run("run", *self._flags)
        except Error as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if done.returncode != 0:
            pytest.fail(done.stdout + done.stderr, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name.replace("-", " ", 1)

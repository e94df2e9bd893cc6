from pathlib import Path

import pytest
from harness import IS_FULL, ROOT

# Each line is the start of MODULE::TEST[PARAMETERS], without the prefixes `test_`.
SLOW = tuple(Path(__file__).with_name("slow.txt").read_text().splitlines())


def pytest_collection_modifyitems(items):
    if IS_FULL:
        return
    for item in items:
        name = f"{item.path.stem.removeprefix('test_')}::{item.name.removeprefix('test_')}"
        if name.startswith(SLOW):
            item.add_marker(pytest.mark.skip(reason="left to tools/test --full"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def kit_on_the_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "conformance/kit/python"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

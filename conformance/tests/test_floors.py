"""Who may include whom. Needs no build."""

import os
import re
from pathlib import Path

import pytest
from harness import ROOT

# From the lowest floor up, and within each from the lowest folder up. A file belongs to the deepest
# folder named here, and includes only from that one and those before it, so there can be no loop.
FLOORS = {
    "reference": "numeric core random affine terms ir lane frame patterns profiles interpreter "
    "registry model ops",
    "oracle": "smt affine terms refinement lane exact layer theorems opinion formulas ops",
    "vectors": "format mlir graphs cases factors faults runtimes cases/affine cases/int8 "
    "functions derived ops shrink model suite export tests",
    "reports": "record render store",
    "conformance": "kit link backends adapters launch compile judge prove runner llvm machine "
    "proof diagnose score starter library templates examples tests",
    "fuzz": "mutate campaign property parsers",
    "tools": "assay benchmarks deriver witnesses",
}
FOLDERS = [f"{floor}/{folder}/" for floor, folders in FLOORS.items() for folder in folders.split()]


def sources():
    for floor in FLOORS:
        for path in sorted((ROOT / floor).rglob("*")):
            if path.suffix in (".h", ".c", ".cpp"):
                yield str(path.relative_to(ROOT)), path.read_text()


def includes_in(text):
    return re.findall(rf'#\s*include ["<]((?:[.][.]|{"|".join(FLOORS)})/[^">]*)', text)


def is_product(path):
    return not {"tests", "benchmarks", "examples"} & set(Path(path).parts)


def floor_of(path):
    return list(FLOORS).index(path.split("/")[0])


def rank_of(path):
    holding = [folder for folder in FOLDERS if path.startswith(folder)]
    assert holding, f"FLOORS lacks the folder of {path}"
    return FOLDERS.index(max(holding, key=len))


def points_up(path, included):
    if included.startswith(".."):
        included = os.path.normpath(Path(path).parent / included)
    # Nothing includes a test, so it may use its whole floor.
    if not is_product(path):
        return floor_of(included) > floor_of(path)
    return rank_of(included) > rank_of(path) or not is_product(included)


def test_includes_point_down():
    edges = {(path, included) for path, text in sources() for included in includes_in(text)}
    assert [edge for edge in sorted(edges) if points_up(*edge)] == []


@pytest.mark.parametrize(
    ("path", "included"),
    [
        ("vectors/faults/fault.h", "reports/record/verdict.h"),
        ("vectors/faults/fault.h", "../../reports/record/verdict.h"),
        ("reference/numeric/tests/word_test.cpp", "vectors/cases/values.h"),
        ("conformance/link/request.h", "conformance/runner/capabilities.h"),
        ("vectors/cases/family.h", "vectors/cases/int8/drawing.h"),
    ],
)
def test_a_wrong_include_is_seen(path, included):
    (found,) = includes_in(f'#include "{included}"')
    assert points_up(path, found)


def test_backends_and_second_opinions_are_independent_of_the_reference():
    independent = ("conformance/backends", "oracle/ops", "oracle/formulas", "oracle/opinion")
    for path, text in sources():
        if is_product(path) and path.startswith(independent) and "/backends/fault/" not in path:
            assert not [one for one in includes_in(text) if one.startswith("reference/")], path


def test_the_kit_stands_alone():
    for path, text in sources():
        if path.startswith("conformance/kit/"):
            assert not [one for one in includes_in(text) if not one.startswith("..")], path


def test_the_frame_names_no_op():
    # A whole model or function has no arithmetic of its own, and is shrunk and grouped as a whole.
    ops = set((ROOT / "reference/ops/manifest.txt").read_text().split())
    ops -= {"tfl/model", "mlir/function"}
    frame = (
        *(f"vectors/{name}/" for name in ("format", "model", "suite", "export")),
        "reports/",
        *(f"conformance/{name}/" for name in ("link", "launch", "compile", "judge", "runner")),
        *(f"conformance/{name}/" for name in ("diagnose", "score", "starter")),
    )
    for path, text in sources():
        if is_product(path) and path.startswith(frame):
            assert not [op for op in ops if re.search(op.replace("/", "[./]"), text)], path

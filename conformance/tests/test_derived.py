"""What tools/derive makes of the ops' declarations."""

import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from harness import BUILD, ROOT, report_of
from projects import STRICT, succeed

DERIVED = ("conformance/kit", "conformance/templates", "docs/ops", "fuzz/parsers")
RELEASES = sorted(ROOT.glob("conformance/tests/stored/*/sources.tar.gz"))


def check(tree):
    command = [ROOT / "tools/derive", "--check", tree]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def copy_of_the_tree():
    for folder in DERIVED:
        shutil.copytree(ROOT / folder, Path("tree", folder))
    return Path("tree")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_derived_files_are_fresh():
    done = check(ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_stale_missing_and_left_over_files_are_seen():
    tree = copy_of_the_tree()
    edits = {
        "conformance/kit/include/assay/tfl_mul.h": ("int32_t output_shift", "int8_t output_shift"),
        "conformance/kit/src/ops/tfl_softmax.c": ("call, 2", "call, 3"),
        "conformance/templates/derived/tfl.add.c": ("u + v", "u - v"),
        "docs/ops/tfl.max_pool_2d.md": ("x has rank 4", "x has rank 3"),
    }
    for name, change in edits.items():
        edit(tree / name, *change)
    missing, left_over = "fuzz/parsers/kit_decoders.h", "conformance/kit/src/ops/tfl_gone.c"
    (tree / missing).unlink()
    shutil.copy(tree / "conformance/kit/src/ops/tfl_add.c", tree / left_over)
    edit(tree / "docs/ops/tfl.mul.md", "## Rules", "Prose is free.\n\n## Rules")
    done = check(tree)
    assert done.returncode == 1
    assert set(re.findall(r"(?m)^(\S+) is stale", done.stdout)) == {*edits, missing, left_over}


def test_an_op_without_a_page_gets_a_whole_one():
    succeed(BUILD / "tools/assay-derive", "files", "nothing", "out")
    page = Path("out/docs/ops/tfl.mul.md").read_text()
    assert page.startswith("# tfl.mul\n")
    tables = r"(?s)<!-- tools/derive.*?<!-- end -->"
    assert re.findall(tables, page) == re.findall(
        tables, (ROOT / "docs/ops/tfl.mul.md").read_text()
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("<!-- end -->", "", "has no <!-- end -->"), ("derive: rules", "derive: rule", "unknown")],
)
def test_a_broken_marker_costs_no_prose(old, new, message):
    edit(copy_of_the_tree() / "docs/ops/tfl.mul.md", old, new)
    done = check("tree")
    assert done.returncode == 2
    assert message in done.stderr


def structs_in(header):
    code = re.sub(r"(?s)/\*.*?\*/", "", header)
    found = re.findall(r"(?s)typedef struct (\w+) \{(.*?);\s*\}", code)
    return {name: [one.split() for one in members.split(";")] for name, members in found}


def moved_structs(old, new):
    now = structs_in(new)
    return [name for name, was in structs_in(old).items() if now[name][: len(was)] != was]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_published_members_keep_their_names_types_and_order(release):
    with tarfile.open(release) as archive:
        for name in archive.getnames():
            if re.fullmatch(r"conformance/kit/include/assay/\w+[.]h", name):
                old = archive.extractfile(name).read().decode()
                assert not moved_structs(old, (ROOT / name).read_text()), "see published.h"


def test_a_moved_member_is_seen():
    header = (ROOT / "conformance/kit/include/assay/tfl_mul.h").read_text()
    changed = header.replace("int32_t output_shift;", "bool extra; int32_t output_shift;")
    assert moved_structs(header, changed) == ["assay_mul_params"]


def test_a_starter_that_is_derived_from_any_form_passes():
    succeed(BUILD / "tools/assay-derive", "starters", ".")
    starters = sorted(Path().glob("*.c"))
    assert len(starters) >= 300
    main = "#include <assay/host.h>\nint main(void) { return assay_serve_stdio(&my_backend); }\n"
    kit = (f"-I{ROOT}/conformance/kit/include", f"-L{BUILD}/lib", "-lassay_kit", "-lm")
    undefined = ("-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error")
    for starter in starters:
        starter.write_text(starter.read_text() + main)
        succeed("cc", *STRICT, "-Wconversion", *undefined, starter, *kit, "-o", "backend")
        op = starter.stem.rpartition(".")[0]
        (label,) = re.findall(r'[.]types = "([\w-]+)"', starter.read_text()) or ["*"]
        # The smoke suite need not have a case of each path.
        run = ("run", "--backend", "exec:./backend", "--filter", f"{op}/{label}/*")
        assert report_of(*run, "--gate", "disputed")[1]["summary"]["passed"] > 0, starter

"""What newer libraries need, as far as this system can show it. tools/bare_roots shows the rest."""

import subprocess
from pathlib import Path

from harness import ROOT

FLOORS = ("conformance", "fuzz", "oracle", "reference", "reports", "vectors")


def test_each_user_of_fmt_join_includes_the_header_that_has_it_since_fmt_11():
    files = [path for floor in FLOORS for path in (ROOT / floor).rglob("*")]
    sources = {path: path.read_text() for path in files if path.suffix in (".cpp", ".h")}
    users = [path for path, source in sources.items() if "fmt::join" in source]
    assert users
    assert [path for path in users if "#include <fmt/ranges.h>" not in sources[path]] == []


def test_an_xnnpack_with_an_unknown_api_is_left_out_of_the_build():
    Path("xnnpack.h").write_text("int xnn_start(void);\n")
    options = [
        "-DASSAY_TESTS=ON",
        "-DASSAY_INSTALL=OFF",
        f"-DASSAY_xnnpack_INCLUDE_DIR={Path.cwd()}",
    ]
    configure = ["cmake", "-S", ROOT, "-B", "build", "-G", "Ninja", *options]
    done = subprocess.run(configure, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "an API that assay does not know" in " ".join(done.stderr.split())
    commands = Path("build/compile_commands.json").read_text()
    assert "assay_backend_simd" in commands
    assert "assay_backend_xnnpack" not in commands
    assert "assay_benchmarks" not in commands

"""The kernels of conformance/backends/bare as arguments for `assay run` and `assay prove`."""

from collections.abc import Sequence
from pathlib import Path

BARE = Path(__file__).resolve().parents[1] / "conformance/backends/bare"
TARGETS = {"portable": "host", "dsp": "cortex-m4", "helium": "cortex-m55"}


def sources_in(folder: Path, variant: str) -> list[Path]:
    """NAME_VARIANT.c takes the place of NAME_portable.c, as in sources.cmake."""
    by_name: dict[str, Path] = {}
    for own in ("portable", variant):
        by_name |= {path.stem.removesuffix(f"_{own}"): path for path in folder.glob(f"*_{own}.c")}
    of_a_variant = tuple(f"_{one}" for one in (*TARGETS, "rvv"))
    plain = [path for path in folder.glob("*.c") if not path.stem.endswith(of_a_variant)]
    return sorted([*plain, *by_name.values()])


def kernel_arguments(
    variant: str, ops: Sequence[str], folder: Path, bare: Path = BARE
) -> list[str]:
    """It writes the list of entries into the folder."""
    homes = [bare / "ops" / op.replace(".", "/") for op in ops]
    entries = " ".join(f"BARE_{op.replace('.', '_').upper()}_ENTRIES" for op in ops)
    listing = folder / "entries.c"
    listing.write_text(
        "".join(f'#include "{home.relative_to(bare)}/adapter.h"\n' for home in homes)
        + f"static const assay_op ops[] = {{{entries}}};\n"
        + 'const assay_backend my_backend = {"bare", ops, sizeof ops / sizeof *ops};\n'
    )
    sources = [path for home in (bare / "routines", *homes) for path in sources_in(home, variant)]
    flags = f"--cflags=-I{bare} -DBARE_{variant.upper()}"
    return ["--kernel", *map(str, (listing, *sources)), "--target", TARGETS[variant], flags]

"""python -m assay._serve FILE MODULE NAME [FOLDER...] serves a Backend of a test module."""

import sys
from contextlib import redirect_stdout
from importlib.util import module_from_spec, spec_from_file_location


def main() -> None:
    file, module_name, name, *folders = sys.argv[1:]
    sys.path[:0] = folders
    spec = spec_from_file_location(module_name, file)
    assert spec
    assert spec.loader
    module = sys.modules[module_name] = module_from_spec(spec)
    with redirect_stdout(sys.stderr):
        spec.loader.exec_module(module)
    getattr(module, name).serve()


if __name__ == "__main__":
    main()

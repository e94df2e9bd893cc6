"""conda_install.py FOLDER PACKAGE... does what `conda create` does, where there is no conda."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def create(folder: str, packages: list[str]) -> None:
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
    # The library's threads may abort the interpreter while it shuts down.
    os._exit(0)

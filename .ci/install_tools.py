"""Install the workflow linters from conda-forge into the folder given as the argument."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str) -> None:
    wanted = ["actionlint", "shellcheck"]
    records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(records, os.path.abspath(folder), show_progress=False)
    os._exit(0)  # its threads can crash an interpreter that is shutting down


asyncio.run(main(sys.argv[1]))

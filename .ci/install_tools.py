"""Install conda-forge's packages into a folder: FOLDER PLATFORM PACKAGE...

PLATFORM is one such as `win-64`, or `here`.
"""

import asyncio
import os
import sys

from rattler import Platform, VirtualPackage, install, solve


async def main(folder: str, platform_name: str, *wanted: str) -> None:
    platform = Platform.current() if platform_name == "here" else Platform(platform_name)
    records = await solve(
        ["conda-forge"],
        wanted,
        platforms=[platform, "noarch"],
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, os.path.abspath(folder), platform=platform, show_progress=False)
    os._exit(0)  # its threads can crash an interpreter that is shutting down


asyncio.run(main(*sys.argv[1:]))

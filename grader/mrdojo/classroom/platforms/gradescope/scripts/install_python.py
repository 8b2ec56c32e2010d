"""Installs a Python from conda-forge. It is run by the image's own Python, which may be 3.10.

Usage: install_python.py VERSION FOLDER FOLDER_FOR_DOWNLOADS
"""

import asyncio
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def install_python(version: str, folder: Path, downloads: Path) -> None:
    packages = await solve(
        ["conda-forge"],
        [f"python {version}.*", "pip"],
        gateway=Gateway(cache_dir=downloads),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(packages, folder, cache_dir=downloads, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_python(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))

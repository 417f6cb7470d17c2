"""Install a conda environment file into a folder, without conda. The Makefile runs this."""

import asyncio
import platform
import sys
from pathlib import Path

import rattler
import yaml


async def create(environment_file: Path, prefix: Path) -> None:
    environment = yaml.safe_load(environment_file.read_text(encoding="utf-8"))
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    specs = [spec for spec in environment["dependencies"] if on_x86 or "mkl" not in spec]
    packages = await rattler.solve(
        environment["channels"], specs, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, prefix.resolve(), show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))

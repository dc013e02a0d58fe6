"""Install packages from conda-forge into a folder, on a machine that has no conda."""

import argparse
import asyncio
import os
from pathlib import Path

import rattler


async def install(prefix: Path, specs: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    asyncio.run(install(arguments.prefix, arguments.specs))
    # rattler's threads outlive its calls, and now and then crash an interpreter that shuts down.
    os._exit(0)


if __name__ == "__main__":
    main()

"""Hatchling's hook, which builds Heddle and adds it to the wheel."""

import asyncio
import os
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).parent
PYPI_LIMIT = 100_000_000


def has_conda() -> bool:
    return any(map(shutil.which, ("micromamba", "mamba", "conda")))


async def install_micromamba(prefix: Path) -> None:
    import rattler

    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=system)
    await rattler.install(packages, prefix, show_progress=False)


def build_tree(build: Path) -> None:
    environment = dict(os.environ)
    if not has_conda():
        prefix = build / "micromamba"
        asyncio.run(install_micromamba(prefix))
        environment["PATH"] += f":{prefix}/bin"
        environment["MAMBA_ROOT_PREFIX"] = str(prefix)
    subprocess.run([HERE.parent / "portable.sh", build], env=environment, check=True)


class Hook(BuildHookInterface):  # type: ignore[misc]
    def dependencies(self) -> list[str]:
        return [] if has_conda() else ["py-rattler"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sys.platform != "linux":
            raise RuntimeError("Heddle needs Linux; use a container or WSL")
        build = Path(self.root, os.environ.get("HEDDLE_WHEEL_BUILD", "build"))
        build_tree(build)

        work = build / "portable"
        # Hatchling loads this file by its path, so its neighbours cannot be imported.
        pack = runpy.run_path(str(HERE / "payload.py"))["pack"]
        name = pack(work / "heddle", self.metadata.version, work / "payload")
        launcher = work / "launcher"
        launcher.write_text((HERE / "heddle.in").read_text().replace("@NAME@", name))
        launcher.chmod(0o755)

        glibc = (work / "glibc").read_text().strip().replace(".", "_")
        build_data["tag"] = f"py3-none-manylinux_{glibc}_{platform.machine()}"
        build_data["pure_python"] = False
        build_data["shared_scripts"][str(launcher)] = "heddle"
        build_data["force_include"] |= {
            str(work / "payload"): "heddle_cuda/payload",
            str(work / "heddle/share/doc/heddle/licenses"): "heddle_cuda/licenses",
            # The package as it is built, which has a header from src/.
            str(work / "heddle/lib/heddle/python/heddle"): "heddle",
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if os.path.getsize(artifact_path) > PYPI_LIMIT:
            self.app.display_warning("The wheel is larger than the 100 MB that PyPI accepts.")

"""Triton. Variables that `heddle exec` sets give it our ptxas, libdevice and libcuda."""

from typing import Any

from heddle import _toolkit


def adapt_driver(driver: Any) -> None:
    """Triton compiles its launcher on first use. It must use our cuda.h, and not its own copy."""
    folders = [str(_toolkit.root() / "lib"), *driver.libcuda_dirs()]
    driver.include_dirs = [str(_toolkit.cuda_home() / "include")]
    driver.libraries = ["libheddle.so.1"]
    driver.library_dirs = lambda: folders

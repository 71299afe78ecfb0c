"""Builds our C++ adapter. PyTorch has no stable binary interface, so that happens on first use."""

import fcntl
import hashlib
import os
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any

from heddle import _toolkit

HERE = Path(__file__).parent
TESTED_VERSIONS = ("2.13",)

# PyTorch's headers that cuda_support.h stands in for.
REPLACED_HEADERS = (
    "ATen/cuda/CUDAContext.h",
    "ATen/cuda/CUDAContextLight.h",
    "ATen/cuda/Exceptions.h",
    "c10/cuda/CUDAException.h",
    "c10/cuda/CUDAFunctions.h",
    "c10/cuda/CUDAGuard.h",
    "c10/cuda/CUDAStream.h",
    "c10/cuda/impl/cuda_cmake_macros.h",
)
EMPTY_LIBRARIES = ("libc10_cuda.so", "libtorch_cuda.so")


def _cached(name: str, make: Callable[[Path], None], *key: object) -> Path:
    """A folder of the cache. The first process that needs it fills it."""
    sources = b"".join(path.read_bytes() for path in sorted(HERE.glob("*.[ch]*")))
    digest = hashlib.sha256(sources + repr((_toolkit.root(), key)).encode()).hexdigest()
    folder = _toolkit.cache_folder() / f"{name}-{digest[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "made", "a") as mark:
        fcntl.flock(mark, fcntl.LOCK_EX)
        if not os.fstat(mark.fileno()).st_size:
            make(folder)
            mark.write("yes")
    return folder


def extension_support() -> Path:
    """A folder with `include` and `lib`, for what a build of PyTorch for the CPU lacks."""

    def make(folder: Path) -> None:
        files = {f"include/{name}": '#include "cuda_support.h"\n' for name in REPLACED_HEADERS}
        files |= {f"lib/{name}": "/* an empty linker script */\n" for name in EMPTY_LIBRARIES}
        files["include/cuda_support.h"] = (HERE / "cuda_support.h").read_text()
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    return _cached("torch-extensions", make)


def suits(torch: Any) -> bool:
    return ".".join(torch.__version__.split(".")[:2]) in TESTED_VERSIONS


def load(torch: Any) -> None:
    if not suits(torch):
        raise RuntimeError(
            f"heddle: the 'cuda' device is not tested with PyTorch {torch.__version__}; install "
            f"a build of {' or '.join(TESTED_VERSIONS)} for the CPU"
        )
    package = Path(torch.__file__).parent

    def make(folder: Path) -> None:
        print("heddle: building PyTorch's 'cuda' device; this happens once", file=sys.stderr)
        # conda keeps PyTorch's headers outside the package.
        headers = [package / "include", Path(sysconfig.get_config_var("prefix")) / "include"]
        command: list[str | Path] = [_toolkit.program(), "cc", "-std=c++20", "-O1", "-shared"]
        command += ["-Xcompiler=-fPIC", *(part for path in headers for part in ("-isystem", path))]
        command += [*sorted(HERE.glob("*.cpp")), "-L", package / "lib", "-lc10", "-ltorch_cpu"]
        subprocess.run([*command, "-o", folder / "adapter.so"], check=True)

    folder = _cached("torch-device", make, package, torch.__version__, torch.version.git_version)
    torch.ops.load_library(str(folder / "adapter.so"))

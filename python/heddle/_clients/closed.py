"""Packages that cannot work without closed code of NVIDIA's, or kernels that nvcc built."""

from importlib.machinery import ModuleSpec
from pathlib import Path


def _has(spec: ModuleSpec, pattern: str) -> bool:
    """Tells the package from a user's own module of the same name."""
    return any(any(Path(folder).glob(pattern)) for folder in spec.submodule_search_locations or [])


def _refuse(spec: ModuleSpec, package: str, mend: str) -> None:
    raise ImportError(
        f"heddle: {package} cannot run on the CPU device, because it needs NVIDIA's closed "
        f"libraries or kernels that NVIDIA's nvcc built. {mend}",
        name=spec.name,
    )


def refuse_cupy(spec: ModuleSpec) -> None:
    if _has(spec, "_core"):
        _refuse(spec, "CuPy", "Use Numba, Triton or cuda.core for kernels, and NumPy for arrays.")


def refuse_warp(spec: ModuleSpec) -> None:
    if _has(spec, "bin/warp.so"):
        _refuse(spec, "Warp", "Its own 'cpu' device works without Heddle.")


def refuse_cuda_torch(spec: ModuleSpec) -> None:
    if _has(spec, "lib/libtorch_cuda.so"):
        _refuse(
            spec,
            "this CUDA build of PyTorch",
            "Install a build for the CPU, such as conda-forge's pytorch-cpu.",
        )


def refuse_old_bindings(spec: ModuleSpec) -> None:
    _refuse(spec, "this version of cuda.bindings.runtime", "Install cuda-bindings 13.5 or later.")

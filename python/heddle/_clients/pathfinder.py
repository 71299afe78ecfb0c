"""cuda.pathfinder, through which NVIDIA's Python packages find the toolkit.

It prefers nvidia-* wheels and conda packages to CUDA_HOME, and falls back on /usr/local/cuda.
"""

import functools
from typing import Any

from heddle import _toolkit

# pathfinder's names for the libraries that have a stand-in. Those are loaded already, and it takes
# a loaded library before any other.
LIBRARIES = {
    *("cuda", "cudart", "nvml", "nvrtc", "nvJitLink", "nvvm"),
    *("cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse", "nccl"),
}


def _adapt_libraries(pathfinder: Any) -> None:
    load = pathfinder.load_nvidia_dynamic_lib

    @functools.wraps(load)
    def load_stand_in(libname: str) -> Any:
        if libname not in LIBRARIES:
            raise pathfinder.DynamicLibNotFoundError(
                f"heddle: NVIDIA's library {libname} does not run on the CPU device, and Heddle "
                "has none to stand in for it"
            )
        return load(libname)

    pathfinder.load_nvidia_dynamic_lib = load_stand_in


def _adapt_headers(pathfinder: Any) -> None:
    include = _toolkit.cuda_home() / "include"
    folders = dict.fromkeys(LIBRARIES, include) | {"cccl": include / "cccl"}

    def find(libname: str) -> str | None:
        folder = folders.get(libname)
        return str(folder) if folder and folder.is_dir() else None

    def locate(libname: str) -> Any:
        folder = find(libname)
        return folder and pathfinder.LocatedHeaderDir(folder, "CUDA_PATH")

    pathfinder.find_nvidia_header_directory = find
    pathfinder.locate_nvidia_header_directory = locate


def _adapt_files(pathfinder: Any) -> None:
    """Takes wheels and conda out of the search for libdevice and for static libraries."""
    files = {
        "BitcodeLib": ("bitcode_lib", {"device": "nvvm/libdevice/libdevice.10.bc"}),
        "StaticLib": ("static_lib", {"cudadevrt": "lib64/libcudadevrt.a"}),
    }

    def locate(kind: str, name: str) -> Any:
        if name not in files[kind][1]:
            raise getattr(pathfinder, f"{kind}NotFoundError")(f"heddle: there is no {name} library")
        path = _toolkit.cuda_home() / files[kind][1][name]
        return getattr(pathfinder, f"Located{kind}")(name, str(path), path.name, "CUDA_PATH")

    def find(kind: str, name: str) -> str:
        return str(locate(kind, name).abs_path)

    for kind, (word, _) in files.items():
        setattr(pathfinder, f"locate_{word}", functools.partial(locate, kind))
        setattr(pathfinder, f"find_{word}", functools.partial(find, kind))


def adapt(pathfinder: Any) -> None:
    _adapt_libraries(pathfinder)
    _adapt_headers(pathfinder)
    _adapt_files(pathfinder)

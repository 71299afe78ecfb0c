"""PyTorch built for the CPU. It gets a `cuda` device that is Heddle's."""

import functools
from typing import Any

from heddle import _toolkit
from heddle._clients.pytorch import adapter, cuda_module


def adapt(torch: Any) -> None:
    cuda_module.complete(torch)


def adapt_extensions(extensions: Any) -> None:
    """Extensions are built with our nvcc, and our stand-ins for PyTorch's CUDA parts."""
    extensions.CUDA_HOME = str(_toolkit.cuda_home())

    def with_ours(find_paths: Any, *folders: str) -> Any:
        @functools.wraps(find_paths)
        def paths(device_type: Any = "cpu", *arguments: Any, **options: Any) -> list[str]:
            found: list[str] = find_paths(device_type, *arguments, **options)
            if device_type not in ("cuda", True):
                return found
            homes = adapter.extension_support(), _toolkit.cuda_home()
            return [str(home / folder) for home, folder in zip(homes, folders, strict=True)] + found

        return paths

    extensions.include_paths = with_ours(extensions.include_paths, "include", "include")
    extensions.library_paths = with_ours(extensions.library_paths, "lib", "lib64")
    # load() and load_inline() name their libraries' folders themselves.
    link_flags = extensions._prepare_ldflags
    extensions._prepare_ldflags = lambda *arguments, **options: [
        f"-L{adapter.extension_support() / 'lib'}",
        *link_flags(*arguments, **options),
    ]

"""numba-cuda."""

import functools
from typing import Any

from heddle import _toolkit


def adapt_paths(paths: Any) -> None:
    """Numba prefers a conda environment's toolkit, or a wheel's, to CUDA_HOME."""
    paths.SEARCH_PRIORITY.sort(key=lambda source: source != "CUDA_HOME")
    vars(paths.get_cuda_paths).pop("_cached_result", None)


def adapt_dispatcher(module: Any) -> None:
    """For the checker and the profiler, each kernel is compiled afresh and with its lines."""
    if not _toolkit.is_under_tool():
        return
    dispatcher = module.CUDADispatcher
    initialise = dispatcher.__init__

    @functools.wraps(initialise)
    def with_lines(self: Any, *arguments: Any, **keywords: Any) -> None:
        initialise(self, *arguments, **keywords)
        if not self.targetoptions.get("debug"):
            self.targetoptions["lineinfo"] = True

    dispatcher.__init__ = with_lines
    dispatcher.enable_caching = lambda self: None

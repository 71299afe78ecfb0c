"""Watches imports, so that each CUDA package is adapted to Heddle as it loads."""

from __future__ import annotations

import os
import sys

# Importing `typing` would slow the start of every Python process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# Each value is "module:function" in heddle._clients. The function gets the module after it has run.
ADAPTERS = {
    "cuda.pathfinder": "pathfinder:adapt",
    "numba.cuda.cuda_paths": "numba:adapt_paths",
    "numba.cuda.dispatcher": "numba:adapt_dispatcher",
    "torch": "pytorch:adapt",
    "torch.utils.cpp_extension": "pytorch:adapt_extensions",
    "triton.backends.nvidia.driver": "triton:adapt_driver",
}

# These functions get the module's spec before any of it has run. They may raise ImportError, or
# return a module to use in its place.
GATES = {
    "cuda.bindings._bindings.cyruntime": "closed:refuse_old_bindings",
    "cuda.bindings._internal.runtime": "bindings:runtime_module",
    "cupy": "closed:refuse_cupy",
    "torch": "closed:refuse_cuda_torch",
    "warp": "closed:refuse_warp",
}

# The first import of one of these completes the environment, as heddle.activate() would.
PACKAGES = {"cuda", "cupy", "numba", "pycuda", "tinygrad", "torch", "triton", "warp"}


def _call(entry: str, argument: object) -> Any:
    from importlib import import_module

    module, function = entry.split(":")
    return getattr(import_module(f"heddle._clients.{module}"), function)(argument)


class _Loader:
    """Stands between the import system and a module's own loader, for one import."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader
        self._replacement: ModuleType | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        if spec.name in GATES:
            self._replacement = _call(GATES[spec.name], spec)
        return self._replacement or self._loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        name = module.__spec__.name
        module.__loader__ = module.__spec__.loader = self._loader
        if not self._replacement:
            self._loader.exec_module(module)
        _adapt(name, module)


def _adapt(name: str, module: ModuleType) -> None:
    if name in ADAPTERS and not vars(module).get("_adapted_to_heddle"):
        vars(module)["_adapted_to_heddle"] = True
        _call(ADAPTERS[name], module)


class _Finder:
    def __init__(self) -> None:
        self._has_entered = False
        self._sought: set[str] = set()  # other finders may call this one back

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if "HEDDLE_STAND_INS" not in os.environ:
            return None
        if name in PACKAGES and not self._has_entered:
            from heddle import _toolkit

            self._has_entered = True
            _toolkit.enter()
        is_watched = name in ADAPTERS or name in GATES
        if not is_watched or name in self._sought or "HEDDLE_STAND_INS" not in os.environ:
            return None
        spec = self._ask_others(name, path, target)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec

    def _ask_others(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None
    ) -> ModuleSpec | None:
        self._sought.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            return next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        finally:
            self._sought.remove(name)


def watch() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def adapt_imported() -> None:
    """Catches up with the modules that were imported before watch()."""
    for name, module in list(sys.modules.items()):
        is_foreign = name in GATES and not hasattr(module, "_made_by_heddle")
        if is_foreign and _call(GATES[name], module.__spec__):
            raise RuntimeError(f"heddle: call heddle.activate() before you import {name}")
        if name in ADAPTERS:
            _adapt(name, module)

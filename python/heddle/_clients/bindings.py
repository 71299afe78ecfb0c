"""cuda.bindings.runtime, over Heddle's runtime.

One private module of cuda-bindings has NVIDIA's closed runtime linked into it. The others call it
through Cython's table of C functions, so a module with the same table can take its place.
"""

import ctypes
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from heddle import _toolkit

CUDA_ERROR_NOT_SUPPORTED = 801
RENAMED = {"getLocalRuntimeVersion": "cudaRuntimeGetVersion"}

# The two modules spell a parameter of this function differently.
RESPELT = {
    "cudaGraphicsEGLRegisterImage": (b"struct cudaGraphicsResource *", b"cudaGraphicsResource_t ")
}

# A capsule's name is the function's signature.
_signature_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)

# The capsules point into these for as long as the process lasts.
_kept: list[object] = []


def _refusal(name: str) -> Any:
    def refuse() -> int:
        print(f"heddle: {name} is not supported on the CPU device", file=sys.stderr)
        return CUDA_ERROR_NOT_SUPPORTED

    return ctypes.CFUNCTYPE(ctypes.c_int)(refuse)


def _function(runtime: ctypes.CDLL, name: str) -> Any:
    per_thread = os.environ.get("CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM", "0") not in ("", "0")
    symbols = [f"{name}_ptsz", f"{name}_ptds", name] if per_thread else [name]
    found = (getattr(runtime, symbol) for symbol in symbols if hasattr(runtime, symbol))
    return next(found, None) or _refusal(name)


def _entry(runtime: ctypes.CDLL, name: str, model: object) -> object:
    function = _function(runtime, RENAMED.get(name, name))
    signature = _signature_of(model).replace(*RESPELT.get(name, (b"", b"")))
    _kept.append((function, signature))
    return _capsule(function, signature, None)


def runtime_module(spec: ModuleSpec) -> ModuleType:
    # The module that is importing this one exports NAME with the signature that it wants of _NAME.
    wanted = getattr(sys.modules.get("cuda.bindings.cyruntime"), "__pyx_capi__", None)
    if not wanted:
        raise ImportError(
            f"heddle: {spec.name} holds NVIDIA's closed runtime, which does not run on the CPU "
            "device; import cuda.bindings.runtime instead",
            name=spec.name,
        )
    runtime = _toolkit.stand_in("libcudart.so.13")
    table = {f"_{name}": _entry(runtime, name, model) for name, model in wanted.items()}
    module = ModuleType(spec.name)
    vars(module).update(__pyx_capi__=table, _made_by_heddle=True)
    return module

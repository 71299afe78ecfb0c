"""Gives torch.cuda the primitives that it would get from a CUDA build's C++."""

import ctypes
import functools
from types import SimpleNamespace
from typing import Any

from heddle import _toolkit
from heddle._clients.pytorch import adapter, gpu_only

CUDA = 1  # among PyTorch's device types

# PyTorch's names for a device's properties, and the values of cudaDeviceAttr.
ATTRIBUTES = {
    "major": 75,
    "minor": 76,
    "multi_processor_count": 16,
    "warp_size": 10,
    "max_threads_per_block": 1,
    "max_threads_per_multi_processor": 39,
    "regs_per_multiprocessor": 82,
    "shared_memory_per_block": 8,
    "shared_memory_per_block_optin": 97,
    "shared_memory_per_multiprocessor": 81,
    "L2_cache_size": 38,
    "is_integrated": 18,
    "is_multi_gpu_board": 84,
}


@functools.cache
def _runtime() -> ctypes.CDLL:
    runtime = _toolkit.stand_in("libcudart.so.13")
    runtime.cudaGetErrorString.restype = ctypes.c_char_p
    return runtime


def _call(name: str, *arguments: object) -> None:
    if status := _runtime()[name](*arguments):
        _runtime().cudaGetLastError()
        raise RuntimeError(f"CUDA error: {_runtime().cudaGetErrorString(status).decode()}")


def _ask(name: str, *arguments: object) -> int:
    answer = ctypes.c_int()
    _call(name, ctypes.byref(answer), *arguments)
    return answer.value


def _exchange_device(index: int) -> int:
    before = _ask("cudaGetDevice")
    if index not in (-1, before):
        _call("cudaSetDevice", index)
    return before if index >= 0 else -1


def _free_and_total_memory(index: int) -> tuple[int, int]:
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    before = _exchange_device(index)
    _call("cudaMemGetInfo", ctypes.byref(free), ctypes.byref(total))
    _exchange_device(before)
    return free.value, total.value


@functools.cache
def _properties(index: int) -> SimpleNamespace:
    name = ctypes.create_string_buffer(256)
    _toolkit.stand_in("libcuda.so.1").cuDeviceGetName(name, len(name), index)
    figures = {key: _ask("cudaDeviceGetAttribute", code, index) for key, code in ATTRIBUTES.items()}
    total = _free_and_total_memory(index)[1]
    return SimpleNamespace(name=name.value.decode(), total_memory=total, **figures)


def _define_stream(torch: Any) -> type:
    class Stream(torch.Stream):  # type: ignore[misc]
        def __new__(cls, device: Any = None, priority: int = 0, **identity: int) -> Any:
            torch.cuda.init()
            if identity:
                return super().__new__(cls, **identity)
            index = torch.cuda._get_device_index(device, optional=True)
            return super().__new__(cls, torch.device("cuda", index), priority=priority)

        @property
        def cuda_stream(self) -> int:
            return int(self.stream_id)

        def record_event(self, event: Any = None) -> Any:
            event = event or torch.cuda.Event()
            event.record(self)
            return event

        def __cuda_stream__(self) -> tuple[int, int]:
            return 0, self.cuda_stream

    return Stream


def _define_event(torch: Any) -> type:
    class Event(torch.Event):  # type: ignore[misc]
        def __new__(cls, enable_timing: bool = False, blocking: bool = False) -> Any:
            torch.cuda.init()
            # Its methods refuse an instance of a subclass.
            return torch.Event("cuda", enable_timing=enable_timing, blocking=blocking)

    return Event


def _allow_device_storage(torch: Any) -> None:
    """torch.load and copy.deepcopy make storages, whose constructor knows no `cuda` here."""
    make = torch._C.StorageBase.__new__

    def new(cls: type, *arguments: Any, **options: Any) -> Any:
        device = torch.device(options.get("device") or "cpu")
        if device.type != "cuda":
            return make(cls, *arguments, **options)
        content = arguments[0] if arguments else 0
        create = torch.empty if isinstance(content, int) else torch.tensor
        return create(content, dtype=torch.uint8, device=device).untyped_storage()

    torch.UntypedStorage.__new__ = staticmethod(new)


def _initialise(torch: Any) -> None:
    adapter.load(torch)
    gpu_only.define(torch)
    count = _ask("cudaGetDeviceCount")
    torch.cuda.default_generators = (torch.ops.heddle.default_generator(),) * count
    # The engine has no thread for our device if it has run already. Launches are asynchronous
    # anyway, and on one thread the checker can name their Python lines.
    torch.autograd.set_multithreading_enabled(False)


def _memory_statistics(torch: Any) -> dict[str, Any]:
    current, peak = torch.ops.heddle.memory_figures(False)
    figures = {"all": {"current": current, "peak": peak}}
    return {"allocated_bytes": figures, "reserved_bytes": figures}


def complete(torch: Any) -> None:
    def ours() -> Any:
        torch.cuda.init()
        return torch.ops.heddle

    primitives = {
        "init": lambda: _initialise(torch),
        "getDeviceCount": lambda: _ask("cudaGetDeviceCount"),
        "getDevice": lambda: _ask("cudaGetDevice"),
        "setDevice": _exchange_device,
        "synchronize": lambda: _call("cudaDeviceSynchronize"),
        "getArchFlags": lambda: "sm_75 sm_80 sm_86 sm_89 sm_90",
        "getCurrentRawStream": lambda index: ours().current_stream(index),
        "getCurrentStream": lambda index: (ours().current_stream(index), index, CUDA),
        "getDefaultStream": lambda index: (0, index, CUDA),
        "setStream": lambda stream_id, device_index, device_type: ours().set_stream(
            device_index, stream_id
        ),
        "emptyCache": lambda: None,  # the allocator keeps none
        "memoryStats": lambda _: _memory_statistics(torch),
        "resetPeakMemoryStats": lambda _: ours().memory_figures(True),
    }
    for name, primitive in primitives.items():
        setattr(torch._C, f"_cuda_{name}", primitive)

    cuda = torch.cuda
    cuda._exchange_device = cuda._maybe_exchange_device = _exchange_device
    cuda._get_device_properties = _properties
    cuda._cudart = SimpleNamespace(cudaMemGetInfo=_free_and_total_memory)
    cuda.Stream = cuda.streams.Stream = _define_stream(torch)
    cuda.Event = cuda.streams.Event = _define_event(torch)
    cuda.is_current_stream_capturing = lambda: False  # torch.cuda.graph is not provided
    torch.version.cuda = "13.0"
    torch.backends.cudnn.enabled = False
    _allow_device_storage(torch)

    # torch.accelerator asks C++, which knows of the device only once the adapter is loaded.
    find_accelerator = torch._C._accelerator_getAccelerator

    def accelerator() -> Any:
        if adapter.suits(torch):
            cuda.init()
        return find_accelerator()

    torch._C._accelerator_getAccelerator = accelerator

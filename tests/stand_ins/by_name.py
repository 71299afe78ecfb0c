"""Uses the libraries through ctypes alone, by NVIDIA's names for them and their symbols."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

NOT_SUPPORTED = 801
cuda = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    status = getattr(cuda, name)(*arguments)
    assert status == 0, (name, status)


def made(name: str, *arguments: object) -> c_void_p:
    result = c_void_p()
    call(name, byref(result), *arguments)
    return result


def read(cell: c_void_p) -> int:
    value = c_uint()
    call("cuMemcpyDtoH_v2_ptds", byref(value), cell, c_size_t(4))
    return value.value


call("cuInit", 0)
context = made("cuCtxCreate_v2", 0, 0)
cell = made("cuMemAlloc_v2", c_size_t(4))
add = made("cuModuleGetFunction", made("cuModuleLoad", b"add.cubin"), b"add")
parameters = (c_void_p * 1)(ctypes.addressof(cell))
call("cuMemsetD32_v2_ptds", cell, 2, c_size_t(1))
call("cuLaunchKernel_ptsz", add, 1, 1, 1, 40, 1, 1, 0, None, parameters, None)
assert read(cell) == 42

# Stream 0 can be captured only where it means the thread's own stream.
graph, nodes, state = c_void_p(), c_size_t(), c_int()
assert cuda.cuStreamBeginCapture_v2(None, 0) != 0
call("cuStreamBeginCapture_ptsz", None)
call("cuStreamGetCaptureInfo_ptsz", None, byref(state), None)
assert state.value == 1
for _ in range(2):
    call("cuLaunchKernel_ptsz", add, 1, 1, 1, 4, 1, 1, 0, None, parameters, None)
call("cuStreamEndCapture_ptsz", None, byref(graph))
call("cuGraphGetEdges", graph, None, None, byref(nodes))
assert nodes.value == 1
call("cuGraphLaunch_ptsz", made("cuGraphInstantiate_v2", graph, None, None, c_size_t(0)), None)
assert read(cell) == 50

# The first version of a kernel node's parameters is 56 bytes, and nothing past them is written.
node, record = c_void_p(), (c_uint64 * 9)(*[7] * 9)
call("cuGraphGetRootNodes", graph, byref(node), byref(nodes))
call("cuGraphKernelNodeGetParams", node, record)
assert record[0] == add.value and record[7:] == [7, 7]

found = c_void_p()
call("cuGetProcAddress_v2", b"cuGraphicsGLRegisterBuffer", byref(found), 3000, c_uint64(0), None)
assert found.value and ctypes.CFUNCTYPE(c_int)(found.value)() == NOT_SUPPORTED
call("cuGetProcAddress_v2", b"cuserid", byref(found), 3000, c_uint64(0), None)
assert not found.value
assert cuda.cuMemAlloc(byref(found), 4) == NOT_SUPPORTED
assert cuda.cuGetExportTable(byref(found), bytes(16)) == NOT_SUPPORTED

handle, total = c_void_p(), ctypes.c_float()
blas = ctypes.CDLL("libcublas.so.13")
call("cuMemcpyHtoD_v2", cell, byref(ctypes.c_float(-2.5)), c_size_t(4))
assert blas.cublasCreate_v2(byref(handle)) == 0
assert blas.cublasSasum_v2(handle, 1, cell, 1, byref(total)) == 0 and total.value == 2.5
assert blas.cublasUint8gemmBias(handle) == 15
call("cuCtxDestroy", context)

count = c_uint()
nvml = ctypes.CDLL("libnvidia-ml.so.1")
assert nvml.nvmlInit_v2() == 0 and nvml.nvmlDeviceGetCount_v2(byref(count)) == 0
assert count.value >= 1 and nvml.nvmlDeviceGetBAR1MemoryInfo(None, None) == 3

for name in ("cudart.so.13", "cufft.so.12", "curand.so.10", "nvrtc.so.13", "nvvm.so.4"):
    assert hasattr(ctypes.CDLL(f"lib{name}"), "heddle_stand_in"), name
assert "/usr/local/cuda" not in Path("/proc/self/maps").read_text()

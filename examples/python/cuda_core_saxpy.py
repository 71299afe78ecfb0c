"""CUDA C++ from Python, with cuda.core.  Run: heddle exec python cuda_core_saxpy.py"""

import numpy as np
from cuda.core import (
    Device,
    LaunchConfig,
    LegacyPinnedMemoryResource,
    Program,
    ProgramOptions,
    launch,
)

SOURCE = """
template <class T> __global__ void saxpy(T a, const T *x, T *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
"""

device = Device()
device.set_current()
stream = device.create_stream()
program = Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{device.arch}"))
saxpy = program.compile("cubin", name_expressions=["saxpy<float>"]).get_kernel("saxpy<float>")

n = 1000
buffers = [LegacyPinnedMemoryResource().allocate(4 * n) for _ in range(2)]
x, y = (np.from_dlpack(buffer).view(np.float32) for buffer in buffers)
x[:], y[:] = np.arange(n), 1

launch(stream, LaunchConfig(grid=4, block=256), saxpy, np.float32(2), *buffers, np.int32(n))
stream.sync()

print(y[:4], "on", device.name)
assert (y == 2 * np.arange(n) + 1).all()

"""A fused softmax in Triton, on cuda.core's memory.  Run: heddle exec python triton_softmax.py"""

import numpy as np
import triton
import triton.language as tl
from cuda.core import Device, LegacyPinnedMemoryResource


@triton.jit
def softmax(x, y, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    place = tl.program_id(0) * columns + column
    row = tl.load(x + place, mask=column < columns, other=-float("inf"))
    numerators = tl.exp(row - tl.max(row))
    tl.store(y + place, numerators / tl.sum(numerators), mask=column < columns)


class Matrix:
    """Triton takes any object with a dtype and a data_ptr(), as a PyTorch tensor has."""

    dtype = tl.float32

    def __init__(self, rows, columns):
        self.buffer = LegacyPinnedMemoryResource().allocate(4 * rows * columns)
        self.array = np.from_dlpack(self.buffer).view(np.float32).reshape(rows, columns)

    def data_ptr(self):
        return int(self.buffer.handle)


device = Device()
device.set_current()
x, y = Matrix(20, 100), Matrix(20, 100)
x.array[:] = np.random.default_rng(1).normal(size=x.array.shape)

softmax[(20,)](x, y, 100, BLOCK=128)
device.sync()

print(y.array[0, :4])
np.testing.assert_allclose(y.array, np.exp(x.array) / np.exp(x.array).sum(1)[:, None], rtol=1e-5)

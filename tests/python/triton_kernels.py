"""Triton kernels, compared with NumPy. Run it, or give it to pytest."""

import math
import os

import numpy as np
import triton
import triton.language as tl
from cuda.core import Device, LegacyPinnedMemoryResource
from triton.language.extra import libdevice

device = Device()
device.set_current()
random = np.random.default_rng(1)


class Array:
    def __init__(self, values):
        self.buffer = LegacyPinnedMemoryResource().allocate(values.nbytes)
        self.values = np.from_dlpack(self.buffer).view(values.dtype).reshape(values.shape)
        self.values[:] = values
        self.dtype = values.dtype

    def data_ptr(self):
        return int(self.buffer.handle)

    def result(self):
        device.sync()
        return self.values


@triton.jit
def scale(x, y, n, limit, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + i, mask=i < limit)  # <-- here
    tl.store(y + i, 3 * values, mask=i < n)


def test_scale():
    x, y = Array(np.arange(1000, dtype=np.float32)), Array(np.zeros(1000, np.float32))
    limit = 1024 if os.environ.get("MASK") == "forgotten" else 1000
    scale[(4,)](x, y, 1000, limit, BLOCK=256)
    assert (y.result() == 3 * np.arange(1000)).all()


# The math library has a function of this name too.
@triton.jit
def erf(x, y, N: tl.constexpr):
    values = tl.load(x + tl.arange(0, N))
    tl.store(y, tl.sum(libdevice.erf(values) + libdevice.pow(tl.abs(values), 1.5) + tl.sin(values)))


def test_libdevice():
    x, y = Array(random.normal(size=256).astype(np.float32)), Array(np.zeros(1, np.float32))
    erf[(1,)](x, y, 256)
    want = sum(math.erf(v) + abs(v) ** 1.5 + math.sin(v) for v in x.values.tolist())
    assert math.isclose(y.result()[0], want, rel_tol=1e-5)


@triton.jit
def product(a, b, c, n, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, 32):
        k = start + tl.arange(0, 32)
        left, right = tl.load(a + rows * n + k[None, :]), tl.load(b + k[:, None] * n + columns)
        total = tl.dot(left, right, total)
    tl.store(c + rows * n + columns, total)


def test_product():
    a, b = (Array(random.integers(-8, 8, (128, 128)).astype(np.float16)) for _ in range(2))
    c = Array(np.zeros((128, 128), np.float32))
    ptx = product[(2, 2)](a, b, c, 128, TILE=64).asm["ptx"]
    assert (c.result() == a.values.astype(np.float32) @ b.values.astype(np.float32)).all()
    print(f"sm_{device.arch} uses", *(name for name in ("mma.sync", "wgmma") if name in ptx))


if __name__ == "__main__":
    test_scale()
    test_libdevice()
    test_product()

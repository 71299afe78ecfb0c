"""Numba kernels, compared with NumPy. Run it, or give it to pytest."""

import math
import os

import numpy as np
from numba import cuda
from numba.cuda import libdevice, libdevicefuncs

ALL = 0xFFFFFFFF


@cuda.jit(cache=True)
def double(x):
    x[cuda.grid(1)] *= 2  # <-- here


def test_double():
    x = np.arange(100.0)
    double[1, int(os.environ.get("THREADS", 100))](x)
    assert (x == 2 * np.arange(100)).all()


@cuda.jit
def warp(out):
    lane = cuda.laneid
    out[0, lane] = cuda.shfl_down_sync(ALL, lane, 3)
    out[1, lane] = cuda.ballot_sync(ALL, lane % 8 == 0)
    out[2, lane] = cuda.match_all_sync(ALL, 7)[0]
    if lane < 4:
        out[3, lane] = cuda.activemask()
    else:
        out[3, lane] = cuda.activemask()


def test_warp():
    out, lanes = np.zeros((4, 32), np.uint32), np.arange(32)
    warp[1, 32](out)
    assert (out[0] == np.where(lanes < 29, lanes + 3, lanes)).all()
    assert (out[1] == 0x01010101).all() and (out[2] == ALL).all()
    assert (out[3] == np.where(lanes < 4, 0xF, ALL ^ 0xF)).all()


WEIGHTS = np.array([2.0, 3.0])


@cuda.jit
def reverse(x, y):
    i = cuda.grid(1)
    x[i] = math.gamma(i / 16 + 1) * cuda.const.array_like(WEIGHTS)[i % 2]
    cuda.cg.this_grid().sync()
    y[i] = x[x.size - 1 - i] + libdevice.powi(2.0, np.int32(-1))


def test_grid():
    x, y = np.zeros(64), np.zeros(64)
    reverse[2, 32](x, y)
    want = [math.gamma(i / 16 + 1) * WEIGHTS[i % 2] + 0.5 for i in reversed(range(64))]
    np.testing.assert_allclose(y, want, rtol=1e-14)


report = cuda.declare_device(
    "report",
    "void(float32)",
    link=cuda.CUSource("""
        #include <cuda_fp16.h>
        extern "C" __device__ void report(float x) { assert(__half2float(__half(x)) == 1.5f); }
    """),
    abi="c",
)


@cuda.jit
def halves(x):
    x[0] = x[1] * x[2]
    report(np.float32(x[0]))


def test_half_and_cuda_source():
    x = np.array([0, 0.5, 3], np.float16)
    halves[1, 1](x)
    assert x[0] == 1.5


def test_libdevice_is_whole():
    """Each function that Numba knows is defined, with the types that Numba gives it."""
    calls = []
    for number, (name, (result, arguments)) in enumerate(libdevicefuncs.functions.items()):
        context = cuda.descriptor.cuda_target.target_context
        types = ["ptr" if a.is_ptr else str(context.get_value_type(a.ty)) for a in arguments]
        result = "void" if result.name == "none" else context.get_value_type(result)
        parameters = ", ".join(f"{each} %p{i}" for i, each in enumerate(types))
        call = f"call {result} @{name}({parameters})"
        body = f"{call} ret void" if result == "void" else f"%r = {call} ret {result} %r"
        calls.append(f"declare {result} @{name}({', '.join(types)})")
        calls.append(f"define {result} @f{number}({parameters}) {{ {body} }}")
    ptx = cuda.cudadrv.nvvm.compile_ir("\n".join(calls), arch="compute_80", opt=0).decode()
    assert ptx.count(".visible .func") == len(libdevicefuncs.functions) and "__nv_" not in ptx


if __name__ == "__main__":
    test_double()
    test_warp()
    test_grid()
    test_half_and_cuda_source()
    test_libdevice_is_whole()

"""Triton kernels on PyTorch's tensors. With an argument, one runs past the end of its tensor."""

import ctypes
import sys

import torch
import triton
import triton.language as tl


@triton.jit
def double(x, y, n, BLOCK: tl.constexpr):
    place = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + place, 2 * tl.load(x + place, mask=place < 100), mask=place < n)  # <-- here


x = torch.arange(100.0, device="cuda")
y, neighbour = torch.empty_like(x), torch.zeros_like(x)
with torch.cuda.stream(side := torch.cuda.Stream()):
    side.wait_stream(torch.cuda.default_stream())
    double[(1,)](x, y, 128 if sys.argv[1:] else 100, BLOCK=128)
torch.cuda.current_stream().wait_stream(side)
assert y.tolist() == list(range(0, 200, 2))

# A tensor that Python never frees is no leak of the program's.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(neighbour))

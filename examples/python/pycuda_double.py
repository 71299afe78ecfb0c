"""CUDA C++ from Python, with PyCUDA.  Run: heddle exec python pycuda_double.py"""

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import driver
from pycuda.compiler import SourceModule

module = SourceModule("__global__ void twice(float *a) { a[threadIdx.x] *= 2; }")
values = np.arange(400, dtype=np.float32)
module.get_function("twice")(driver.InOut(values), block=(400, 1, 1))

print(values[:4])
assert (values == 2 * np.arange(400)).all()

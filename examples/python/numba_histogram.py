"""A histogram in shared memory, with Numba.  Run: heddle exec python numba_histogram.py"""

import numpy as np
from numba import cuda, int32

BINS = 16


@cuda.jit
def histogram(values, counts):
    partial = cuda.shared.array(BINS, int32)
    thread = cuda.threadIdx.x
    if thread < BINS:
        partial[thread] = 0
    cuda.syncthreads()

    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(partial, int(values[i] * BINS), 1)
    cuda.syncthreads()

    if thread < BINS:
        cuda.atomic.add(counts, thread, partial[thread])


values = np.random.default_rng(1).random(100_000)
counts = cuda.to_device(np.zeros(BINS, np.int32))
histogram[256, 128](cuda.to_device(values), counts)

print(counts.copy_to_host())
assert (counts.copy_to_host() == np.histogram(values, BINS, (0, 1))[0]).all()

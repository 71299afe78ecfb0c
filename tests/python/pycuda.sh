# PyCUDA builds from its source distribution, and runs its own kernels and ours.
. "$HEDDLE_SOURCE/tests/support/lib.bash"

python3 -m venv venv
# A cached wheel could have been built against another toolkit.
CXXFLAGS="-O0 -g0" expect_status 0 venv/bin/pip install --no-cache-dir --no-binary pycuda numpy pycuda
export PYCUDA_CACHE_DIR=$PWD
venv/bin/python "$HEDDLE_SOURCE/examples/python/pycuda_double.py"
venv/bin/python - <<'END'
import numpy
import pycuda.autoinit
from pycuda import gpuarray

values = numpy.arange(400, dtype=numpy.float32)
array = gpuarray.to_gpu(values)
assert ((array * array + 1).get() == values * values + 1).all()
assert gpuarray.sum(array).get() == 399 * 400 / 2
END

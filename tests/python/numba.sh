# numba-cuda, from PyPI.
. "$HERE/packages.bash"
cp "$HERE/numba_kernels.py" kernels.py
export NUMBA_CUDA_LOW_OCCUPANCY_WARNINGS=0 NUMBA_CUDA_WARN_ON_IMPLICIT_COPY=0

expect_status 0 "$HEDDLE" check "$PYTHON" "$EXAMPLES/numba_histogram.py"
runs_cleanly kernels.py

# Numba has now cached a kernel that has no lines, which the tools must not use.
THREADS=101 expect_status 66 "$HEDDLE" check "$PYTHON" -m pytest -q -k test_double kernels.py
expect_contains stderr "kernels.py:$(marked kernels.py): error: out-of-bounds"
expect_contains stderr "in kernel kernels::double(Array<"
expect_lacks stderr "leak"
expect_status 0 "$HEDDLE" prof --metrics gld_efficiency --print-lines "$PYTHON" -c \
    'import kernels; kernels.test_double()'
expect_contains stderr "$(marked kernels.py)     100.00%  x[cuda.grid(1)] *= 2"

# Triton, from PyPI.
. "$HERE/packages.bash"
cp "$HERE/triton_kernels.py" kernels.py
# Otherwise Triton looks for other back ends, and imports PyTorch for that if it is installed.
export TRITON_DEFAULT_BACKEND=nvidia

expect_status 0 "$PYTHON" "$EXAMPLES/triton_softmax.py"
rm -r triton
runs_cleanly kernels.py
expect_contains stdout "sm_80 uses mma.sync"
HEDDLE_EMULATE=h100 expect_status 0 "$PYTHON" kernels.py
expect_contains stdout "sm_90 uses wgmma"

expect_status 0 "$HEDDLE" check "$PYTHON" kernels.py
expect_lacks stderr warning
MASK=forgotten expect_status 66 "$HEDDLE" check "$PYTHON" -m pytest -q -k test_scale kernels.py
expect_contains stderr "kernels.py:$(marked kernels.py): error: out-of-bounds"
expect_contains stderr "pass mask="
grep -A1 "the kernel was launched here" stderr >launch
expect_contains launch "scale[(4,)]("

expect_status 0 "$HEDDLE" prof --metrics gld_efficiency --print-lines --kernels scale "$PYTHON" kernels.py
grep -E "^ +$(marked kernels.py) +[0-9.]+%" stderr >row
expect_contains row "values = tl.load("

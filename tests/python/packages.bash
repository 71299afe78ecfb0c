# shellcheck shell=bash
# For the tests of Python's CUDA packages. They share one environment, whose interpreter is $PYTHON.
# Set HEDDLE_TEST_PYTHON to use an interpreter that has the packages already.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
[ -n "${HEDDLE_STAND_INS:-}" ] || skip "a GPU is the device"

install_packages() {
    local venv=$HEDDLE_BUILD/tests/python-packages
    exec 9>"$venv.lock"
    flock 9
    if ! cmp -s "$HERE/requirements.txt" "$venv/requirements.txt"; then
        python3 -m venv --clear "$venv"
        expect_status 0 "$venv/bin/pip" install --no-compile -r "$HERE/requirements.txt"
        cp "$HERE/requirements.txt" "$venv"
    fi
    flock -u 9
    PYTHON=$venv/bin/python
}

PYTHON=${HEDDLE_TEST_PYTHON:-}
[ -n "$PYTHON" ] || install_packages
# shellcheck disable=SC2034 # the tests use it
EXAMPLES=$HEDDLE_SOURCE/examples/python
export TRITON_CACHE_DIR=$PWD/triton CACHEDB=$PWD/tinygrad.db TRITON_DEFAULT_FP_FUSION=1

# runs_cleanly ARGUMENT...: Python succeeds, and opens no closed file of NVIDIA's, whether that is
# in an installed SDK or in a wheel.
runs_cleanly() {
    expect_status 0 strace --seccomp-bpf -f -qq -z -e trace=open,openat,execve -o trace "$PYTHON" "$@"
    grep -v O_DIRECTORY trace | cut -s -d '"' -f 2 | sort -u | xargs -d '\n' realpath -m >opened
    expect_contains opened /stand-ins/libcuda.so.1
    local sdk='^/(usr/local|opt)/cuda|-packages/nvidia/'
    local bundled='triton/backends/nvidia/(bin|include|lib)/|numba/cuda/include/'
    local runtime='cuda/bindings/_internal/runtime[^/]*\.so'
    expect_equal "$(grep -E "$sdk|$bundled|$runtime" opened)" ""
}

# marked FILE: the number of the line that ends "# <-- here".
marked() {
    grep -n '# <-- here$' "$1" | cut -d : -f 1
}

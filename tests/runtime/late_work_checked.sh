# The checker finds no fault in the work that kernels and conditional nodes ask for.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"

for program in nested_copies conditional_nodes; do
    nvcc -rdc=true -arch=sm_80 "$HERE/$program.cu" -o "$program"
    expect_status 0 compute-sanitizer --error-exitcode 1 "./$program"
done

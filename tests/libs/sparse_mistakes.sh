# shellcheck shell=bash
# cuSPARSE and cuSOLVER check what they are about to follow, say what is wrong, and are seen by the tools.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu
nvcc -lineinfo "$HERE/sparse_mistakes.cu" -lcusparse -lcusolver -o app

expect_mistake() {
    expect_status 0 ./app "$1" "$2"
    expect_contains stdout "$3"
    expect_contains stderr "$4"
}
for routine in SpMV transposed SpMM SDDMM SpSV SpGEMM ToDense; do
    expect_status 0 ./app $routine none
    expect_equal "$(cat stdout stderr)" cudaSuccess
    expect_mistake $routine column cudaErrorIllegalAddress "has the column index 3, which is not from 0 to 2"
    expect_mistake $routine negative cudaErrorIllegalAddress "has the column index -1"
    expect_mistake $routine falling cudaErrorIllegalAddress "less than the one before it"
    expect_mistake $routine long cudaErrorIllegalAddress "the matrix has only 3 entries"
    expect_mistake $routine base cudaErrorIllegalAddress "must be the index base, 0"
done
expect_mistake SpGEMM size cudaErrorIllegalAddress "is not all device memory"
expect_mistake Scatter none cudaErrorIllegalAddress "cusparseScatter: entry 1 of the sparse vector"
expect_mistake coo2csr none cudaErrorIllegalAddress "the row index 7"
expect_mistake getrs none cudaErrorIllegalAddress "cusolverDnSgetrs: pivot 0 is 0"
expect_mistake scalar none ": 3" cusparseSetPointerMode
expect_mistake sizes size ": 3" "(1048576 by 1048576) times (3 by 1) is not (3 by 1)"

expect_status 0 ./app sytri none
expect_contains stdout "inverse: 0 0.25 0 0"

expect_status 0 "$HEDDLE" check ./app SpMM none
expect_status 66 "$HEDDLE" check ./app freed none
expect_contains stderr "cusparseSpMV writes"
expect_contains stderr "sparse_mistakes.cu:$(grep -n '// freed' "$HERE/sparse_mistakes.cu" | cut -d: -f1)"

"$HEDDLE" prof ./app SpMM none >profile 2>&1
expect_contains profile cusparseSpMM

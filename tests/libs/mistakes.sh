# shellcheck shell=bash
# A call that cannot work says why, and one that waits gets no advice to wait.
# shellcheck source=tests/support/lib.bash
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu
nvcc "$HERE/mistakes.cu" -lcublas -o app

expect_mistake() {
    expect_status 0 ./app "$1"
    expect_contains stdout "$2"
    expect_contains stderr "$3"
}
expect_mistake scalar CUBLAS_STATUS_INVALID_VALUE cublasSetPointerMode
expect_mistake result CUBLAS_STATUS_INVALID_VALUE cublasSetPointerMode
expect_mistake member cudaErrorIllegalAddress "number 0 in its array of pointers"
expect_mistake pivot cudaErrorIllegalAddress "cublasSgetrsBatched: a pivot"
expect_mistake misaligned cudaErrorMisalignedAddress "4-byte elements"
expect_mistake bytes CUBLAS_STATUS_NOT_SUPPORTED "leading dimensions of A and B are multiples of 4"
expect_mistake huge CUBLAS_STATUS_NOT_SUPPORTED "cublasSscal_64 does not support sizes above"
expect_mistake lacking CUBLAS_STATUS_NOT_SUPPORTED cublasRotgEx
expect_mistake attribute CUBLAS_STATUS_INVALID_VALUE "CUBLASLT_MATRIX_LAYOUT_LD is 8, not 4"
expect_mistake shape CUBLAS_STATUS_INVALID_VALUE "op(A) must be m x k"
expect_mistake alpha CUBLAS_STATUS_INVALID_VALUE "alpha or beta is null"

expect_mistake long cudaErrorIllegalAddress "is not all device memory"

# A GPU does not notice an operand that ends within its allocation's padding.
expect_status 0 ./app slightly_long
expect_contains stdout cudaSuccess
expect_status 66 "$HEDDLE" check --skip leak ./app slightly_long
expect_contains stderr "16 bytes from byte 0 of"

expect_status 0 ./app
expect_equal "$(cat stdout stderr)" 4

nvcc "$HEDDLE_SOURCE/tests/corpus/fidelity/fft_c2r_input.cu" -lcufft -o reuse
expect_status 0 ./reuse
expect_contains stderr "cufftExecC2R: the input was overwritten"

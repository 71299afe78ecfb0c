# shellcheck shell=bash
# A matrix's rows must be aligned just where nvcc's code needs it. The errors are an H200's.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu

nvcc -arch=sm_80 "$HERE/matrix_rows.cu" -o app

while read -r kernel space offset stride error alignment; do
    for specialize in never always; do
        HEDDLE_SPECIALIZE=$specialize expect_status 0 ./app "$kernel" "$space" "$offset" "$stride"
        expect_equal "$kernel $space $offset $stride $(cat stdout)" "$kernel $space $offset $stride $error"
        [ "$error" = 0 ] || expect_contains stderr "row of a matrix, which must be aligned to $alignment bytes"
    done
done <<'ROWS'
halves       shared 16 32 0
halves       shared 8  32 716 16
halves       shared 0  24 0
halves       shared 0  20 716 16
halves       global 4  32 0
halves       global 0  18 0
half_columns shared 0  20 716 16
half_columns global 4  32 0
sums         global 8  32 0
sums         global 4  32 716 8
sum_columns  global 4  32 0
ldmatrix     shared 8  12 716 16
ldmatrix     shared 8  20 0
ROWS

# shellcheck source=tests/support/lib.bash
# A wrong tensor map, box, matrix descriptor or rank gets an error code, and a line that says why.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu

nvcc -arch=sm_90a "$HERE/mistakes.cu" -lcuda -o mistakes
expect_status 0 ./mistakes none
expect_equal "$(cat stdout stderr)" 0
while read -r mistake code message; do
    expect_status 0 ./mistakes "$mistake"
    expect_equal "$mistake $(cat stdout)" "$mistake $code"
    expect_contains stderr "$message"
done <<'END'
address 1 the tensor must be aligned to 16 bytes
stride 1 each stride must be a multiple of 16 bytes
row 1 a row of the box must be a multiple of 16 bytes
box 1 each extent of the box must be from 1 to 256
swizzle 1 no longer than the swizzle's span
fill 1 only floats can be filled with NaNs
blank 715 tensor map that does not suit
rank 715 tensor map that does not suit
start 715 box that does not start on a multiple of 16 bytes
tile 716 must be aligned to 128 bytes
descriptor 700 matrix descriptor that leads outside shared memory
negative 715 tensor store at a negative coordinate
map 716 misaligned address
copied 700 const __grid_constant__
alone 715 write between blocks, without a cluster
arrivals 719 more arrivals than
count 719 more arrivals than
finished 719 must end with cluster.sync()
absent 719 its rank is too high
END

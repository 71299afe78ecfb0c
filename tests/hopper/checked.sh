# shellcheck source=tests/support/lib.bash
# The checker follows tensor copies and warpgroups: a sound pipeline gets no finding, and reading a
# tile with neither a wait nor a barrier is a race.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu
corpus=$HEDDLE_SOURCE/tests/corpus/hopper

nvcc -arch=sm_90a "$corpus/warp_specialised_gemm.cu" -o gemm
expect_status 0 "$HEDDLE" check ./gemm
diff stdout "$corpus/warp_specialised_gemm.out"

sed '/^    __syncthreads();$/d; /^    barrier_wait(&loaded, 0);$/d' "$corpus/tma_swizzles.cu" >hasty.cu
nvcc -arch=sm_90a hasty.cu -o hasty
expect_status 66 "$HEDDLE" check ./hasty
expect_contains stderr race

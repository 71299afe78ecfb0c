# shellcheck source=tests/support/lib.bash
# Under a shuffled schedule each copy or product is finished at the wait for it, and sound pipelines stay right.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu HEDDLE_SCHEDULE=random:1

nvcc -arch=sm_90a "$HERE/late_copies.cu" -o late
expect_status 0 ./late
diff - stdout <<'END'
groups 00 10 11, filled with 0
bulk 00 01 11
arrival 0 1
store 0 1
never awaited 1
updates 00 11
reduction 0 1
products 0 10 1
products 0 10 0
END

for name in tma_multicast tma_strided_reduce warp_specialised_gemm; do
    nvcc -arch=sm_90a "$HEDDLE_SOURCE/tests/corpus/hopper/$name.cu" -o sound
    expect_status 0 ./sound
    diff stdout "$HEDDLE_SOURCE/tests/corpus/hopper/$name.out"
done

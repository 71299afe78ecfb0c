# What users stored with each release still works: executables, objects, fatbins, cubins and traces.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
[ "$(uname -m)" = x86_64 ] || skip "the stored files are for x86-64"
export HEDDLE_DEVICE=cpu

# The kernel turns i into 3 * (63 - i) + 5, so texel 2 is 188, and twice the sum is 12,736.
plain="texel 188 total 12736, cudaSuccess"
nested="$plain children 48, cudaSuccess"

# expect_prints TEXT COMMAND...
expect_prints() {
    expect_status 0 "${@:2}"
    expect_equal "$(xargs <stdout)" "$1"
}

nvcc "$HERE/load.c" -lcuda -o load
for release in "$HERE"/*.tar.xz; do
    tar -xf "$release"
    expect_prints "$plain" ./program
    HEDDLE_SPECIALIZE=always expect_prints "$plain" ./program
    HEDDLE_ASSEMBLER=/bin/false HEDDLE_CACHE_DIR=$PWD/empty expect_prints "$plain" ./program
    expect_prints "$plain" "$HEDDLE" check ./program
    expect_prints "$nested" ./relocatable

    nvcc program.o -o linked
    expect_prints "$plain" ./linked
    nvcc relocatable.o -o linked
    expect_prints "$nested" ./linked

    expect_prints "35 5" ./load program.fatbin
    expect_prints "35 5" ./load program.cubin
    expect_status 0 "$HEDDLE" dump --ptx program.fatbin
    expect_contains stdout ".entry scale"

    expect_status 0 "$HEDDLE" prof -i trace.json --print-gpu-trace --metrics gld_efficiency
    expect_contains stderr "sample("
    expect_contains stderr "100.00"
done

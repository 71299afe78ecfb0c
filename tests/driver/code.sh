# shellcheck shell=bash
# When the driver runs the assembler, and how it does without one.
. "$HERE/driver.bash"
busy=(./app 200 40000)

nvcc "$HERE/sums.cu" -o app
wrap_assembler ""
expect_right ./app
expect_equal "$(cat assembled)" ""
HEDDLE_SPECIALIZE=never expect_right ./app 10 40000
expect_equal "$(cat assembled)" ""

# A kernel that has cost enough is specialised, alone, and once for all runs.
expect_right "${busy[@]}"
expect_contains assembled "--kernel _Z9add_indexPj --block 96,1,1"
HEDDLE_SPECIALIZE=always expect_right ./app
expect_right "${busy[@]}"
expect_equal "$(wc -l <assembled)" 1

# The code may change in the middle of a launch; the order of its blocks may not.
nvcc "$HERE/swizzle.cu" -o swizzle
expect_equal "$(./swizzle long)" "0 wrong"

# An assembler that never answers holds up neither the program nor its end, and is not left behind.
wrap_assembler "echo \$\$ >'$PWD/pid'; exec sleep 1000"
expect_right timeout 200 ./app 10 40000
for _ in {1..100}; do
    grep -qs '^State:.S' "/proc/$(cat pid)/status" || break
    sleep 0.1
done
! grep -qs '^State:.S' "/proc/$(cat pid)/status" || fail "the assembler outlives the program"

# With no LLVM the assembler cannot start, and the embedded code serves.
wrap_assembler "echo 'cannot open libLLVM.so' >&2; exit 127"
expect_right ./app 10 40000
nvcc "$HERE/sums.cu" --cpu-block add_index:96 -o shaped
: >assembled
HEDDLE_SPECIALIZE=always expect_right ./shaped 10 40000
expect_equal "$(cat assembled)" ""

# A cubin for a CPU that this is not gives way to one that runs here, or else to the PTX.
if [ "$(uname -m)" = x86_64 ]; then
    foreign=(--cpu arm64) baseline=x86-64
    grep -qw avx512f /proc/cpuinfo || foreign+=(--cpu x86-64-v4)
else
    foreign=(--cpu x86-64-v3) baseline=arm64
fi
nvcc "$HERE/sums.cu" "${foreign[@]}" --cpu $baseline -o mixed
expect_right ./mixed
nvcc "$HERE/sums.cu" "${foreign[@]}" -o foreign
expect_status 1 ./foreign
expect_contains stderr "needs LLVM"
HEDDLE_ASSEMBLER=/nowhere expect_status 1 ./foreign
expect_contains stderr "cannot run the assembler, /nowhere"
wrap_assembler ""
expect_right ./foreign
expect_equal "$(wc -l <assembled)" 1

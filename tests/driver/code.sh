# shellcheck shell=bash
# When the driver runs the assembler, and how it does without one.
. "$HERE/driver.bash"
busy=(./app 200 40000)

nvcc "$HERE/sums.cu" --cpu-block none -o app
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
nvcc "$HERE/swizzle.cu" --cpu-block none -o swizzle
expect_equal "$(./swizzle long)" "0 wrong"

# A slow assembler holds up neither the program nor its pipes. Its work still reaches the cache.
rm -r cache
mkfifo go over
wrap_assembler "exec 9>'$PWD/over'; read -r _ <'$PWD/go'"
cat over &
expect_equal "$(timeout 200 ./app 10 40000 2>&1)" right
echo >go
wait $!
: >assembled
HEDDLE_SPECIALIZE=always expect_right timeout 200 ./app
expect_equal "$(cat assembled)" ""

# Of two assemblers with one job, the second waits and takes the first one's result.
key=$(printf 'a%.0s' {1..64})
as=("$HEDDLE_BUILD/libexec/heddle/heddle-as" --cache "$key" --no-kernels)
nvcc -ptx "$HERE/sums.cu"
mkfifo source
"${as[@]}" source -o first.so &
exec 3>source
"${as[@]}" no-such-file -o second.so 3>&- &
until [ -n "$(find /proc/$!/fd -lname "*/lock-$key")" ]; do sleep 0.01; done
cat sums.ptx >&3
exec 3>&-
wait
cmp first.so second.so

# Block shapes that are constants in the host's code are specialised for in the build.
cat >shapes.cu <<'END'
#include <cstdlib>
#include <string>
template <int N> __global__ void k(int *x) { x[blockIdx.x * blockDim.x + threadIdx.y] = N; }
int threads = 96;
int main(int argc, char **argv)
{
    int *x, side = 8;
    std::string unwinds = argv[0];
    cudaMalloc(&x, 1 << 20);
    dim3 block(2 * side, side);
    k<1><<<argc, block>>>(x);
    k<2><<<1000, threads>>>(argc ? x : nullptr);
    k<3><<<1, 64>>>(x);
    k<4><<<1000, argc>>>(x);
    return cudaDeviceSynchronize();
}
END
shapes() {
    "$HEDDLE" dump "$1" | sed -n 's/.*block=//p' | sort | paste -sd ' '
}
for level in -O0 -O3; do
    nvcc $level shapes.cu -o shapes
    expect_equal "$(shapes shapes)" "16,8,1 kernel=_Z1kILi1EEvPi 96,1,1 kernel=_Z1kILi2EEvPi"
done
wrap_assembler ""
HEDDLE_SPECIALIZE=always expect_status 0 ./shapes
expect_equal "$(grep -o 'ILi.' assembled | paste -sd ' ')" "ILi3 ILi4"
nvcc --cpu-block none -c shapes.cu
expect_equal "$(shapes shapes.o)" ""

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

# shellcheck shell=bash
# Assembling one kernel reads only what it can reach, and gives the code that the whole module does.
. "$HERE/driver.bash"
as=$HEDDLE_BUILD/libexec/heddle/heddle-as

cat >parts.cu <<'END'
__device__ int table[4], (*chosen)(int);
__device__ __noinline__ int twice(int x) { return 2 * x + table[1]; }
__device__ __noinline__ int thrice(int x) { return 3 * x; }
extern "C" __global__ void first(int *x) { __shared__ int s[32]; s[*x] = 1; *x = thrice(s[1]); chosen = thrice; }
extern "C" __global__ void direct(int *x) { static __device__ int own; *x = twice(own++); }
extern "C" __global__ void indirect(int *x) { *x = chosen(*x); }
END
nvcc -ptx parts.cu
grep -v '^\s*\.loc\s' parts.ptx >no_lines.ptx

# ir PTX KERNEL OPTION...: with the numbers of its sites.
ir() {
    "$as" "$1" --passes=inline --emit ir "${@:3}" | sed -n "/^kernel @$2/,/^}/p"
}
for ptx in parts.ptx no_lines.ptx; do
    for kernel in direct indirect; do
        ir $ptx $kernel >whole
        expect_contains whole store
        expect_equal "$(ir $ptx $kernel --kernel $kernel)" "$(cat whole)"
    done
done

sed '/entry first/,/^}/s/ret;/no.such.instruction \/* ; *\/ %r1; &/' parts.ptx >broken.ptx
expect_status 1 "$as" broken.ptx -o cubin
expect_status 0 "$as" broken.ptx -o cubin --kernel direct

# Many small kernels share runs of the assembler, and the next run finds them all in the cache.
sed 's/kernels = 1000/kernels = 40/' "$HEDDLE_SOURCE/bench/cliffs/many_kernels.cu" >many.cu
nvcc --cpu none many.cu -o many
wrap_assembler ""
expect_status 0 ./many
[ "$(wc -l <assembled)" -le 12 ] || fail "$(wc -l <assembled) runs of the assembler for 40 kernels"
: >assembled
expect_status 0 ./many
expect_equal "$(cat assembled)" ""
rm -r cache
CUDA_MODULE_LOADING=EAGER expect_status 0 ./many
expect_equal "$(wc -l <assembled)" 1

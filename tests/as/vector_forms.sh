# shellcheck source=tests/support/lib.bash
# Vectorisation must not be lost unnoticed, on any kind of CPU.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
assembler=$HEDDLE_BUILD/libexec/heddle/heddle-as

cp "$HERE/vector_forms.cu" forms.cu
nvcc -O3 -fatbin --cpu none --keep forms.cu
mv forms.cpu.ptx forms.ptx
for cpu in x86-64-v3 x86-64-v4; do
    "$assembler" forms.ptx --cpu $cpu --block 256 --explain --emit llvm -o forms.ll 2>notes
    grep -n '// is: ' forms.cu | sed 's|:.*// is: | |' | while read -r line form; do
        grep -E "forms.cu:$line:" notes >on_line || fail "$cpu: nothing is said of line $line"
        expect_contains on_line "note: $form ("
    done
    grep -n '// never: ' forms.cu | sed 's|:.*// never: | |' | while read -r line words; do
        grep -E "forms.cu:$line:" notes >on_line || fail "$cpu: nothing is said of line $line"
        expect_lacks on_line "$words"
    done
    expect_lacks notes "scheduled by itself"
done

# vector_add, down to the instructions.
while read -r cpu addition; do
    "$assembler" forms.ptx --cpu "$cpu" --block 256 --kernel vector_add --emit asm -o add.s
    grep -qE "$addition" add.s || fail "$cpu: no vector addition"
    [[ $cpu != x86-64-v* ]] || expect_contains add.s vmovnt
    expect_lacks add.s gather
    expect_lacks add.s scatter
    expect_lacks add.s addss
done <<'END'
x86-64 addps.*xmm
x86-64-v3 vaddps.*ymm
x86-64-v4 vaddps.*zmm
arm64 fadd.*\.4s
END

# Four elements of a row are one load for each lane, and each block asks for a later one's memory.
"$assembler" forms.ptx --cpu x86-64-v4 --block 256 --kernel dense_rows --emit asm -o rows.s
expect_lacks rows.s gather
"$assembler" forms.ptx --cpu x86-64-v4 --block 256 --kernel tree --emit asm -o tree.s
expect_contains tree.s prefetch

# Each row of a 16 x 16 block is a vector, and a barrier costs no call.
nvcc -O3 -ptx "-I$HEDDLE_SOURCE/bench/harness" "$HEDDLE_SOURCE/bench/matmul_tiled.cu"
"$assembler" matmul_tiled.ptx --cpu x86-64-v3 --block 16,16 --explain --emit asm -o tiled.s 2>notes
expect_contains notes lockstep
expect_lacks notes gather
expect_lacks notes scatter
grep -qE 'vfmadd[0-9]+ps.*ymm' tiled.s || fail "no vector fused multiply-add"
"$assembler" matmul_tiled.ptx --block 16,16 --emit ir -o tiled.ir
expect_contains tiled.ir shares_columns

# AVX2 blends a strided store into shared memory, but must not touch the gap after its last element.
cat >odd.cu <<'END'
__global__ void odd(int *out)
{
    __shared__ int pairs[64];
    pairs[2 * threadIdx.x + 1] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = pairs[out[0]];
}
END
nvcc -ptx odd.cu
"$assembler" odd.ptx --cpu x86-64-v3 --block 32 --emit llvm -o odd.ll
expect_equal "$(grep -oE 'store (volatile )?<1[56] x i32>' odd.ll | grep -oE '1[56]' | xargs)" "16 16 16 15"

# Arm reorders memory accesses, so a fence must be an instruction there.
echo '__global__ void publish(int *p) { p[1] = 1; __threadfence(); p[0] = 1; }' >fence.cu
nvcc -ptx fence.cu
"$assembler" fence.ptx --cpu arm64 --emit asm -o fence.s
expect_contains fence.s $'dmb\tish'

# A sparse row's loop has no twin for a remainder, unless the source asks for unrolling.
cat >rows.cu <<'END'
__global__ void rows(const int *starts, const float *values, float *sums)
{
    float sum = 0;
    PRAGMA
    for (int i = starts[threadIdx.x]; i < starts[threadIdx.x + 1]; i++)
        sum += values[i];
    sums[threadIdx.x] = sum;
}
END
nvcc -fatbin --cpu none --keep -DPRAGMA= rows.cu
expect_equal "$(grep -c 'add.*f32' rows.cpu.ptx)" 1
nvcc -ptx '-DPRAGMA=_Pragma("unroll 2")' rows.cu
expect_equal "$(grep -c 'add.*f32' rows.ptx)" 3

# NVIDIA's assembler unrolls a loop only if its test says to go on.
cat >column.cu <<'END'
__global__ void column(const float *matrix, float *sums, int rows)
{
    float sum = 0;
    for (int row = 0; row < rows; row++)
        sum += matrix[row * blockDim.x + threadIdx.x];
    sums[threadIdx.x] = sum;
}
END
nvcc -ptx column.cu
backward=$(awk '/^\$L__BB/ { seen[$1] } $(NF - 1) ~ /^bra/ { sub(";", ":"); if ($NF in seen) print $1 }' \
    <(grep -E 'bra|^.L__BB' column.ptx))
expect_equal "$(grep -c '^@%p' <<<"$backward") of $(wc -l <<<"$backward")" "1 of 1"

# A guarded window steps one pointer, and a chosen comparison parts no warp.
cat >forms_for_gpus.cu <<'END'
#ifdef WINDOW
__global__ void window(const float *in, float *out, int n, int radius)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = -radius; k <= radius; k++)
        if (i + k >= 0 && i + k < n)
            sum += in[i + k];
    out[i] = sum;
}
#else
__global__ void order(float *pairs)
{
    float *pair = pairs + 2 * threadIdx.x, a = pair[0], b = pair[1];
    if (threadIdx.x & 4 ? a > b : a < b)
        pair[0] = b, pair[1] = a;
}
#endif
END
nvcc -ptx -DWINDOW forms_for_gpus.cu
(($(grep -cE 'ld.global.*\+-?[0-9]+\]' forms_for_gpus.ptx) >= 3)) || fail "no constant offsets"
nvcc -ptx forms_for_gpus.cu
expect_equal "$(grep -c '@.*bra' forms_for_gpus.ptx)" 1

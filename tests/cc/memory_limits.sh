# What NVIDIA's assembler refuses is a build error; the limits are those of nvcc 13.0.
. "$HERE/cc.bash"

cat >shared.cu <<'END'
__device__ __noinline__ int helper(int *p)
{
    __shared__ int more[WORDS];
    more[p[0]] = 1;
    __syncthreads();
    return more[p[1]];
}
#ifndef NO_KERNEL
__global__ void tiles(int *p)
{
    __shared__ int tile[12000];
    tile[p[0]] = helper(p);
    __syncthreads();
    p[0] = tile[p[1]];
}
#endif
END
expect_prints "" nvcc -fatbin --cpu none -DWORDS=288 shared.cu
expect_refusal "kernel 'tiles(int*)' uses too much shared data (49156 bytes, and the most is 49152)" \
    "extern __shared__" -- nvcc -fatbin --cpu none -arch=sm_90 -DWORDS=289 shared.cu
expect_prints "" nvcc -fatbin --cpu none -arch=sm_90a -DWORDS=289 shared.cu
expect_prints "" nvcc -ptx -DWORDS=289 shared.cu
expect_refusal "too much shared data" -- nvcc -cubin shared.ptx
expect_prints "" nvcc -dc -DWORDS=289 shared.cu
expect_refusal "too much shared data" -- nvcc -dlink shared.o

# Only what is declared __constant__ counts against that memory.
cat >tables.cu <<'END'
SPACE const float table[20000] = {1, 2, 3};
struct Arguments { char bytes[BYTES]; };
__global__ void pick(Arguments a, float *p) { *p = table[a.bytes[0]]; }
END
expect_prints "" nvcc -fatbin --cpu none -DSPACE=__device__ -DBYTES=32752 tables.cu
expect_refusal "too much global constant data" "too much parameter space" -- \
    nvcc -fatbin -DSPACE=__constant__ -DBYTES=32753 tables.cu

cat >registers.cu <<'END'
template <int N> __global__ void __maxnreg__(2 * N) limited() {}
template __global__ void limited<20>();
__global__ void plain() {}
END
nvcc -ptx -maxrregcount 64 registers.cu
expect_equal "$(grep .maxnreg registers.ptx | sort | xargs)" ".maxnreg 40 .maxnreg 64"
nvcc -ptx -Xptxas -O3,--maxrregcount=56 registers.cu
expect_contains registers.ptx ".maxnreg 56"

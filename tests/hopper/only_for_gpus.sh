# shellcheck source=tests/support/lib.bash
# What the CPU lacks stops one kernel on one device: never the build, nor the other kernels.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu

cat >mixed.cu <<'END'
#include <cooperative_groups.h>
__device__ __noinline__ void helper() { asm volatile("tcgen05.wait::st.sync.aligned;"); }
__global__ void blackwell()
{
    asm volatile("tcgen05.wait::ld.sync.aligned;");
    asm volatile("tcgen05.wait::ld.sync.aligned;");
    helper();
}
template <int BLOCKS> __global__ void __cluster_dims__(BLOCKS) clustered()
{
    auto cluster = cooperative_groups::this_cluster();
    auto token = cluster.barrier_arrive();
    printf("%u blocks %u\n", cluster.num_blocks(), __clusterDimIsSpecified());
    cluster.barrier_wait(std::move(token));
}
void report() { puts(cudaGetErrorName(cudaGetLastError())); }
int main()
{
    blackwell<<<1, 32>>>(), report();
    blackwell<<<1, 32>>>(), report();
    clustered<2><<<2, 1>>>();
    return cudaDeviceSynchronize();
}
END
expect_status 0 nvcc -arch=sm_100a mixed.cu -o mixed --keep
expect_contains stderr "warning: the kernel 'blackwell()' will run only on a GPU"
expect_lacks stderr clustered

expect_status 0 ./mixed
refused=cudaErrorNoKernelImageForDevice
expect_equal "$(paste -sd, stdout)" "$refused,$refused,2 blocks 1,2 blocks 1"
expect_equal "$(grep -c "error: the kernel 'blackwell()' cannot run on the CPU" stderr)" 1
expect_equal "$(grep -c "mixed.cu:5:.* lacks the instruction 'tcgen05.wait::ld" stderr)" 1
expect_equal "$(grep -c "tcgen05" stderr)" 2
expect_contains stderr "lacks the instruction 'tcgen05.wait::st.sync.aligned'"

# A GPU gets what nvcc 13.0 gives it: the cluster's shape, and a barrier in two halves.
nvcc -arch=sm_100a -ptx mixed.cu
expect_contains mixed.ptx ".reqnctapercluster 2, 1, 1"
expect_equal "$(grep -oE -m 4 'barrier.cluster.[a-z]+|vprintf,' mixed.ptx | head -n 3 | paste -sd' ')" \
    "barrier.cluster.arrive vprintf, barrier.cluster.wait"

# The macros of nvcc 13.0. A mistake in PTX is still an error.
cat >macros.cu <<'END'
__global__ void k()
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    static_assert(__CUDA_ARCH_SPECIFIC__ == 900 && __CUDA_ARCH_FAMILY_SPECIFIC__ == 900, "");
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
#endif
    asm volatile(MORE);
}
END
nvcc -arch=sm_90a -ptx '-DMORE=""' macros.cu
expect_contains macros.ptx setmaxnreg
while IFS='|' read -r arch instruction message; do
    expect_status 1 nvcc -arch="$arch" -cubin "-DMORE=\"$instruction\"" macros.cu
    expect_contains stderr "$message"
done <<'END'
sm_90a|frobnicate;|'frobnicate' is not an instruction
sm_86|mul.u32 %%r1, %%r1, %%r1;|'mul.u32' is not a form
sm_90|ld.globl.u32 %%r1, [0];|'ld.globl.u32' is not a form
sm_90a|wgmma.comit_group.sync.aligned;|'wgmma.comit_group.sync.aligned' is not an instruction
sm_100a|add.u31 %%r1, %%r1, %%r1;|'add.u31' is not a form
sm_90|setmaxnreg.inc.sync.aligned.u32 40;|compile with -arch=sm_90a
sm_90a|setmaxnreg.inc.sync.aligned.u32 41;|a multiple of 8
END

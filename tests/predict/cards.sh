# HEDDLE_EMULATE gives a card's figures, and a launch fails where the card's would. The files in h100/
# are what an H100 printed; the other figures are from NVIDIA's data sheets and programming guide.
. "$HEDDLE_SOURCE/tests/support/lib.bash"
export HEDDLE_DEVICE=cpu

cat >card.cu <<'END'
#include <cstdio>
__global__ void light(int *x) { *x = threadIdx.x; }
int main()
{
    cudaDeviceProp p;
    int small, with_shared, *x;
    cudaGetDeviceProperties(&p, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&small, light, 32, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&with_shared, light, 256, 40000);
    cudaMalloc(&x, 4);
    light<<<1, 1>>>(x);
    printf("%s: %d.%d, %d x %d threads, L2 %d KiB, %d bits, blocks %d and %d, %s\n", p.name, p.major,
           p.minor, p.multiProcessorCount, p.maxThreadsPerMultiProcessor, p.l2CacheSize >> 10,
           p.memoryBusWidth, small, with_shared, cudaGetErrorName(cudaDeviceSynchronize()));
}
END
nvcc card.cu -o card
while read -r card want; do
    expect_equal "$(HEDDLE_EMULATE=$card ./card)" "${want/:/ (emulated by Heddle):}, cudaSuccess"
done <<'END'
h100 NVIDIA H100 80GB HBM3: 9.0, 132 x 2048 threads, L2 51200 KiB, 5120 bits, blocks 32 and 5
a100 NVIDIA A100-SXM4-40GB: 8.0, 108 x 2048 threads, L2 40960 KiB, 5120 bits, blocks 32 and 4
t4 Tesla T4: 7.5, 40 x 1024 threads, L2 4096 KiB, 256 bits, blocks 16 and 1
rtx4090 NVIDIA GeForce RTX 4090: 8.9, 128 x 1536 threads, L2 73728 KiB, 384 bits, blocks 24 and 2
jetson-nano NVIDIA Tegra X1: 5.3, 1 x 2048 threads, L2 256 KiB, 64 bits, blocks 32 and 1
END

for name in recursion_depth too_many_registers; do
    nvcc -arch=sm_80 "$HERE/h100/$name.cu" -o $name
    expect_status 0 env HEDDLE_EMULATE=h100 ./$name
    expect_equal "$(cat stdout)" "$(cat "$HERE/h100/$name.txt")"
done
expect_contains stderr "__launch_bounds__(1024)"

# With no card, the launch runs, and only the checker speaks of it.
expect_status 0 ./too_many_registers
expect_contains stdout "launch cudaSuccess"
expect_equal "$(cat stderr)" ""
expect_status 0 "$HEDDLE" check --skip leak ./too_many_registers
expect_contains stderr "warning: this launch would probably fail on a GPU: the kernel heavy"

sed 's/__global__ void/& __launch_bounds__(1024)/' "$HERE/h100/too_many_registers.cu" >bounded.cu
nvcc bounded.cu -o bounded
expect_status 0 env HEDDLE_EMULATE=h100 ./bounded
expect_contains stdout "launch cudaSuccess"

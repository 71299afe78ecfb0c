# Plain source still runs on the CPU when it is built only for a GPU that has more instructions.
. "$HERE/cc.bash"

cat >mixed.cu <<'END'
#include <stdio.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
__global__ void mixed(half h, float2 a, float2 b, nv_bfloat162 c, short2 s, float2 *out)
{
    *out = {a.x * b.x, a.y * b.y};
    c = __hadd2(__hmul2(c, c), c);
    printf("%g %g %g %g %d\n", float(h) + a.x, out->x + out->y, float(c.x), float(c.y), s.x + s.y);
}
int main()
{
    float2 *out;
    cudaMalloc(&out, sizeof *out);
    mixed<<<1, 1>>>(0.5f, {2, 3}, {4, 5}, __floats2bfloat162_rn(2, 3), {1, 2}, out);
    return cudaDeviceSynchronize();
}
END
for arch in 90 100 120; do
    nvcc -arch=sm_$arch -ptx mixed.cu
    expect_contains mixed.ptx ".target sm_$arch"
    HEDDLE_DEVICE=cpu expect_prints "2.5 23 6 12 3" nvcc -arch=sm_$arch mixed.cu -run
done

cat >doubled.cu <<'END'
#include <stdio.h>
#include <thrust/device_vector.h>
#include <thrust/transform.h>
int main()
{
    thrust::device_vector<int> v(100000, 21);
    thrust::transform(v.begin(), v.end(), v.begin(), v.begin(), std::plus<int>());
    printf("%d\n", int(v.back()));
}
END
HEDDLE_DEVICE=cpu expect_prints 42 nvcc -arch=sm_90 doubled.cu -run

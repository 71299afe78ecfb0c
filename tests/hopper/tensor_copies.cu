// The asynchronous copies that the recorded corpus leaves out, against results worked out on the host.
// flags: -arch=sm_90a -lcuda
// once
#include <algorithm>
#include <cuda_fp16.h>

#include "hopper.h"

// A tensor of 11 x 3 x 2 x 3 x 2 halves in rows of 16, so that its edge lies inside a 16-byte chunk.
constexpr int RANK = 5, PITCH = 16, ELEMENTS = PITCH * 3 * 2 * 3 * 2, BOX = 16 * 2 * 2 * 2 * 1;
static const cuuint64_t sizes[] = {11, 3, 2, 3, 2}, strides[] = {32, 96, 192, 576};
static const cuuint32_t box[] = {16, 2, 2, 2, 1}, steps[] = {1, 1, 1, 1, 1};
static const int start[] = {0, 2, -1, 1, 1};

__global__ void through_box(const __grid_constant__ CUtensorMap in, const CUtensorMap *out, __half *seen)
{
    __shared__ __align__(128) __half tile[BOX];
    __shared__ uint64_t barrier;
    expect_bytes(&barrier, sizeof tile);
    asm volatile("prefetch.tensormap [%0];"
                 "cp.async.bulk.prefetch.tensor.5d.L2.global [%0, {0, 2, -1, 1, 1}];"
                 "cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%1], [%0, {0, 2, -1, 1, 1}], [%2];" ::"l"(&in), "r"(shared(tile)), "r"(shared(&barrier)) : "memory");
    wait_for(&barrier);
    for (int i = 0; i < BOX; i++)
        seen[i] = tile[i];
    asm volatile("cp.reduce.async.bulk.tensor.5d.global.shared::cta.max.bulk_group [%0, {0, 0, 0, 0, 0}], [%1];"
                 ::"l"(out), "r"(shared(tile)) : "memory");
    finish_stores();
}

static void test_box()
{
    __half *in, *out, *seen;
    CUtensorMap map, *out_map;
    cudaMallocManaged(&in, (2 * ELEMENTS + BOX) * sizeof *in);
    cudaMallocManaged(&out_map, sizeof map);
    out = in + ELEMENTS, seen = out + ELEMENTS;
    for (int i = 0; i < ELEMENTS; i++)
        in[i] = i % 23 - 11, out[i] = -3;
    int wrong = cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, RANK, in, sizes, strides, box, steps,
                                       {}, {}, {}, {});
    *out_map = map;
    wrong += cuTensorMapReplaceAddress(out_map, out);
    through_box<<<1, 1>>>(map, out_map, seen);
    wrong += cudaDeviceSynchronize();
    float want[ELEMENTS];
    std::fill_n(want, ELEMENTS, -3);
    for (int i = 0; i < BOX; i++) {
        int from = 0, to = 0;
        bool is_inside = true;
        for (int axis = 0, rest = i; axis < RANK; rest /= box[axis++]) {
            int along = rest % box[axis], at = start[axis] + along, step = axis ? strides[axis - 1] / 2 : 1;
            is_inside &= at >= 0 && at < int(sizes[axis]);
            from += at * step, to += along * step;
        }
        float value = is_inside ? float(in[from]) : 0;
        wrong += float(seen[i]) != value;
        want[to] = std::max(want[to], value); // beyond the row's end too, as far as its last chunk goes
    }
    for (int i = 0; i < ELEMENTS; i++)
        wrong += float(out[i]) != want[i];
    printf("a box in five dimensions: %d wrong\n", wrong);
    cudaFree(in), cudaFree(out_map);
}

__global__ void __cluster_dims__(1) without_maps(float *sums, int *least)
{
    __shared__ __align__(16) float floats[4];
    __shared__ __align__(16) int ints[4];
    __shared__ uint64_t barrier;
    for (int i = 0; i < 4; i++)
        floats[i] = i + 0.5f, ints[i] = 10 * i;
    expect_bytes(&barrier, 8 + 4);
    asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {-7, 8}, [%1];"
                 "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.s32 [%0+12], -90, [%1];"
                 ::"r"(shared(ints)), "r"(shared(&barrier)) : "memory");
    wait_for(&barrier);
    asm volatile("fence.proxy.async;"
                 "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], 16;"
                 "cp.reduce.async.bulk.global.shared::cta.bulk_group.min.s32 [%2], [%3], 16;"
                 ::"l"(sums), "r"(shared(floats)), "l"(least), "r"(shared(ints)) : "memory");
    finish_stores();
}

int main()
{
    test_box();
    float *sums;
    cudaMallocManaged(&sums, 32);
    int *least = (int *)sums + 4;
    for (int i = 0; i < 4; i++)
        sums[i] = 100, least[i] = 9;
    without_maps<<<1, 1>>>(sums, least);
    int status = cudaDeviceSynchronize();
    for (int i = 0; i < 4; i++)
        printf("%g %d\n", sums[i], least[i]);
    cudaFree(sums);
    return status;
}

// A kernel turns one tensor map, or zeros, into another, and loads floats through it that are rounded to tf32.
// flags: -arch=sm_90a -lcuda
// once
#include "hopper.h"

constexpr int WIDTH = 6, HEIGHT = 5, PITCH = 12, COLUMNS = 8, ROWS = 4;

#define REPLACE(text, ...) \
    asm volatile("tensormap.replace.tile." text ";" ::"r"(shared(&draft)), __VA_ARGS__ : "memory")

__global__ void edit_and_load(CUtensorMap *map, const float *tensor, float *seen)
{
    __shared__ __align__(128) CUtensorMap draft;
    __shared__ __align__(128) float tile[ROWS * COLUMNS];
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) {
        draft = *map;
        REPLACE("global_address.shared::cta.b1024.b64 [%0], %1", "l"(tensor));
        REPLACE("rank.shared::cta.b1024.b32 [%0], %1", "r"(1));
        REPLACE("box_dim.shared::cta.b1024.b32 [%0], 0, %1", "r"(COLUMNS));
        REPLACE("box_dim.shared::cta.b1024.b32 [%0], 1, %1", "r"(2 * ROWS));
        REPLACE("element_stride.shared::cta.b1024.b32 [%0], 0, %1", "r"(1));
        REPLACE("element_stride.shared::cta.b1024.b32 [%0], 1, %1", "r"(2));
        REPLACE("global_dim.shared::cta.b1024.b32 [%0], 0, %1", "r"(WIDTH));
        REPLACE("global_dim.shared::cta.b1024.b32 [%0], 1, %1", "r"(HEIGHT));
        REPLACE("global_stride.shared::cta.b1024.b64 [%0], 0, %1", "l"(PITCH * sizeof(float)));
        REPLACE("elemtype.shared::cta.b1024.b32 [%0], %1", "n"(11));
        REPLACE("swizzle_mode.shared::cta.b1024.b32 [%0], %1", "n"(0));
    }
    __syncwarp();
    asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
                 " [%0], [%1], 128; fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
                 ::"l"(map), "r"(shared(&draft)) : "memory");
    if (threadIdx.x)
        return;
    expect_bytes(&barrier, sizeof tile);
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%1], [%0, {0, 0}], [%2];" ::"l"(map), "r"(shared(tile)), "r"(shared(&barrier)) : "memory");
    wait_for(&barrier);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        seen[i] = tile[i];
}

int main()
{
    float *tensor, *seen;
    CUtensorMap *map;
    cudaMallocManaged(&map, sizeof *map);
    cudaMallocManaged(&tensor, HEIGHT * PITCH * sizeof(float));
    cudaMallocManaged(&seen, ROWS * COLUMNS * sizeof(float));
    // From 1024 to 2048, a tf32 is a whole number.
    for (int i = 0; i < HEIGHT * PITCH; i++)
        tensor[i] = 1100 + i + (i % 2 ? 0.25f : -0.25f);
    cuuint64_t size = 64, stride = 0;
    cuuint32_t box = 32, step = 1;
    int status = cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, seen, &size, &stride, &box, &step, {},
                                        CU_TENSOR_MAP_SWIZZLE_32B, {}, {});
    for (int round = 0; round < 2; round++, *map = {}) {
        edit_and_load<<<1, 32>>>(map, tensor, seen);
        status += cudaDeviceSynchronize();
        for (int i = 0; i < ROWS * COLUMNS; seen[i++] = -1)
            printf("%g%c", seen[i], (i + 1) % COLUMNS ? ' ' : '\n');
    }
    cudaFree(map), cudaFree(tensor), cudaFree(seen);
    return status;
}

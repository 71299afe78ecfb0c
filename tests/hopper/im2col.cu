// The columns of a padded 3 x 3 convolution with a stride of 2, against those worked out on the host.
// flags: -arch=sm_90a -lcuda
// once
#include "hopper.h"

constexpr int C = 4, W = 7, H = 5, N = 3, OUT_W = 4, OUT_H = 3, PIXELS = 16;

__global__ void load_column(const __grid_constant__ CUtensorMap map, int first, short r, short s, int *seen)
{
    __shared__ __align__(128) int column[PIXELS * C];
    __shared__ uint64_t barrier;
    int w = first % OUT_W * 2 - 1, h = first / OUT_W % OUT_H * 2 - 1, n = first / (OUT_W * OUT_H);
    expect_bytes(&barrier, sizeof column);
    asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {0, %2, %3, %4}], [%5], {%6, %7};"
                 ::"r"(shared(column)), "l"(&map), "r"(w), "r"(h), "r"(n), "r"(shared(&barrier)), "h"(s), "h"(r)
                 : "memory");
    wait_for(&barrier);
    for (int i = 0; i < PIXELS * C; i++)
        seen[i] = column[i];
}

int main()
{
    int *images, *seen;
    cudaMallocManaged(&images, N * H * W * C * sizeof(int));
    cudaMallocManaged(&seen, PIXELS * C * sizeof(int));
    for (int i = 0; i < N * H * W * C; i++)
        images[i] = i + 1;
    const cuuint64_t sizes[] = {C, W, H, N}, strides[] = {4 * C, 4 * C * W, 4 * C * W * H};
    const cuuint32_t steps[] = {1, 2, 2, 1};
    const int corner[] = {-1, -1};
    CUtensorMap map;
    int wrong = cuTensorMapEncodeIm2col(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 4, images, sizes, strides, corner, corner,
                                        C, PIXELS, steps, {}, {}, {}, {});
    for (int tap = 0; tap < 9; tap++) {
        int first = 3 * tap + 1;
        load_column<<<1, 1>>>(map, first, tap / 3, tap % 3, seen);
        wrong += cudaDeviceSynchronize() + cudaGetLastError();
        for (int i = 0; i < PIXELS * C; i++) {
            int pixel = first + i / C, n = pixel / (OUT_W * OUT_H);
            int w = pixel % OUT_W * 2 - 1 + tap % 3, h = pixel / OUT_W % OUT_H * 2 - 1 + tap / 3;
            bool is_inside = w >= 0 && w < W && h >= 0 && h < H && n < N;
            wrong += seen[i] != (is_inside ? images[((n * H + h) * W + w) * C + i % C] : 0);
        }
    }
    printf("%d wrong\n", wrong);
    cudaFree(images), cudaFree(seen);
}

// wgmma with both matrices in each of the PTX manual's canonical layouts, against sums worked out on
// the host. The host lays the matrices out by evaluating the manual's shapes and strides.
// flags: -arch=sm_90a
// once
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>

constexpr int M = 64, N = 32, K = 16, T = 8, IMAGE = 8192; // T halves make 16 bytes

struct Layout {
    bool is_mn_major;
    int chunks; // in the swizzle's span
    int leading, stride; // in halves
    uint64_t descriptor() const
    {
        uint64_t mode = chunks == 1 ? 0 : chunks == 8 ? 1 : chunks == 4 ? 2 : 3;
        return uint64_t(leading / T) << 16 | uint64_t(stride / T) << 32 | mode << 62;
    }
    int place(int mn, int k) const
    {
        int w = chunks, offset;
        if (!is_mn_major) // ((8,m),(T,2k)):((wT,SBO),(1,T or LBO))
            offset = mn % 8 * w * T + mn / 8 * stride + k % T + k / T * (w == 1 ? leading : T);
        else if (w == 1) // ((T,1,m),(8,k)):((1,T,SBO),(1T,LBO))
            offset = mn % T + mn / T * stride + k % 8 * T + k / 8 * leading;
        else // ((T,w,m),(8,k)):((1,T,LBO),(wT,SBO))
            offset = mn % (w * T) + mn / (w * T) * leading + k % 8 * w * T + k / 8 * stride;
        return offset ^ (offset / 64 % w * T);
    }
};

#define FOUR(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])

template <int TRANSPOSED> __global__ void multiply(const __half *images, uint64_t descriptor, float *out)
{
    __shared__ __align__(1024) __half tiles[2 * IMAGE];
    for (int i = threadIdx.x; i < 2 * IMAGE; i += 128)
        tiles[i] = images[i];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    uint64_t a = descriptor + __cvta_generic_to_shared(tiles) / 16, b = a + IMAGE / T;
    float d[16] = {};
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n32k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10,"
                 " %11, %12, %13, %14, %15}, %16, %17, 1, 1, -1, %18, %18;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : FOUR(d, 0), FOUR(d, 4), FOUR(d, 8), FOUR(d, 12) : "l"(a), "l"(b), "n"(TRANSPOSED) : "memory");
    // Pipelines rely on this: once one thread's wait is over, the whole warpgroup has read the tiles.
    for (int i = 0; threadIdx.x == 0 && i < 2 * IMAGE; i++)
        *(volatile short *)&tiles[i] = 0;
    int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
    for (int i = 0; i < 16; i++)
        out[(row + i / 2 % 2 * 8) * N + column + i / 4 * 8 + i % 2] = d[i];
}

static int a_at(int m, int k) { return (m * 7 + k * 3) % 11 - 5; }
static int b_at(int n, int k) { return (n * 5 + k * k) % 13 - 6; }

int main()
{
    static const Layout layouts[] = {{false, 1, 64, 192},  {false, 2, 8, 256},   {false, 4, 8, 512},
                                     {false, 8, 8, 1024},  {true, 1, 1024, 64},  {true, 2, 512, 128},
                                     {true, 4, 1024, 256}, {true, 8, 2048, 1024}};
    __half *images;
    float *out;
    cudaMallocManaged(&images, 2 * IMAGE * sizeof *images);
    cudaMallocManaged(&out, M * N * sizeof *out);
    for (const Layout &layout : layouts) {
        for (int i = 0; i < 2 * IMAGE; i++)
            images[i] = 99;
        for (int i = 0; i < M * K; i++)
            images[layout.place(i / K, i % K)] = a_at(i / K, i % K);
        for (int i = 0; i < N * K; i++)
            images[IMAGE + layout.place(i / K, i % K)] = b_at(i / K, i % K);
        (layout.is_mn_major ? multiply<1> : multiply<0>)<<<1, 128>>>(images, layout.descriptor(), out);
        int wrong = cudaDeviceSynchronize();
        for (int i = 0; i < M * N; i++) {
            int sum = 0;
            for (int k = 0; k < K; k++)
                sum -= a_at(i / N, k) * b_at(i % N, k);
            wrong += out[i] != sum;
        }
        printf("%s-major, span of %d: %d wrong\n", layout.is_mn_major ? "MN" : "K", 16 * layout.chunks, wrong);
    }
    cudaFree(images), cudaFree(out);
}

// `work STRIDE` copies words that lie so far apart, and then times the same round trips in one stream
// and in two.
#include <cstdio>
#include <cstdlib>
#include <nvtx3/nvToolsExt.h>

constexpr int N = 1 << 20;

__global__ void spread(const float *in, float *out, int stride)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * stride % N + i * stride / N] = 2 * in[i];
}

int main(int, char **argv)
{
    float *host, *in, *out, ms;
    cudaStream_t streams[2];
    cudaEvent_t start, stop;
    cudaMallocHost(&host, 8 * N);
    cudaMalloc(&in, 8 * N);
    cudaMalloc(&out, 8 * N);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (auto &stream : streams)
        cudaStreamCreate(&stream);
    for (int count = 1; count <= 2; count++) {
        nvtxRangePush("trips");
        cudaEventRecord(start);
        for (int i = 0; i < 2; i++) {
            cudaStream_t stream = streams[i % count];
            cudaMemcpyAsync(in + i * N, host + i * N, 4 * N, cudaMemcpyDefault, stream);
            spread<<<N / 256, 256, 0, stream>>>(in + i * N, out + i * N, atoi(argv[1]));
            cudaMemcpyAsync(host + i * N, out + i * N, 4 * N, cudaMemcpyDefault, stream);
        }
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        nvtxRangePop();
        cudaEventElapsedTime(&ms, start, stop);
        printf("%.0f\n", ms * 1e6);
    }
}

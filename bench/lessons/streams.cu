// Pin the host's memory, overlap copies with kernels, and do not launch for small things.
#include <cstring>

#include "lesson.h"

constexpr int N = 4 << 20, PARTS = 4;

__global__ void iterate(float *data, int rounds) {
    float x = data[THREAD];
    for (int i = 0; i < rounds; i++) x = x * 0.99f + 0.01f;
    data[THREAD] = x;
}

static cudaStream_t streams[PARTS];

static void round_trip(float *host, float *device, int parts) {
    for (int part = 0, n = N / parts; part < parts; part++) {
        cudaMemcpyAsync(device + part * n, host + part * n, 4 * n, cudaMemcpyDefault, streams[part]);
        iterate<<<n / 256, 256, 0, streams[part]>>>(device + part * n, 1024);
        cudaMemcpyAsync(host + part * n, device + part * n, 4 * n, cudaMemcpyDefault, streams[part]);
    }
}

// Each kernel has too few blocks to fill the card.
static void small_kernels(float *device, int stream_count) {
    for (int i = 0; i < PARTS; i++) iterate<<<8, 128, 0, streams[i % stream_count]>>>(device + i * 1024, 40000);
}

int main() {
    float *device = random_floats(N), *pageable = (float *)malloc(4 * N), *pinned;
    cudaMallocHost(&pinned, 4 * N);
    memset(pageable, 0, 4 * N);
    memset(pinned, 0, 4 * N);
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    show("pageable", [&] { round_trip(pageable, device, 1); });
    show("pinned", [&] { round_trip(pinned, device, 1); });
    show("overlapped", [&] { round_trip(pinned, device, PARTS); });
    show("one_stream", [&] { small_kernels(device, 1); });
    show("four_streams", [&] { small_kernels(device, PARTS); });
    show("many_launches", [&] { for (int i = 0; i < 100; i++) iterate<<<1, 32>>>(device, 1); });
}

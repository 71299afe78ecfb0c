// Each device has its own memory, variables, streams and errors.
// env: HEDDLE_DEVICE=cpu HEDDLE_CPU_DEVICES=4 CUDA_VISIBLE_DEVICES=3,0,1 HEDDLE_CPU_MEMORY=64M
// once
#include <unistd.h>

#include "expect.h"

__device__ int tally = 10;
__managed__ int common_tally = 10;

__global__ void add_to_tally(int amount) { tally += amount; }
__global__ void add_to_common_tally(int amount) { common_tally += amount; }
__global__ void copy_word(int *to, const int *from) { *to = *from; }

static void visible()
{
    int count, bus;
    SUCCEEDS(cudaGetDeviceCount(&count));
    SUCCEEDS(cudaDeviceGetAttribute(&bus, cudaDevAttrPciBusId, 0));
    EXPECT(count == 3 && bus == 3 && cudaSetDevice(3) == cudaErrorInvalidDevice);
    cudaGetLastError();
}

static void variables()
{
    for (int device = 0; device < 3; device++) {
        SUCCEEDS(cudaSetDevice(device));
        add_to_tally<<<1, 1>>>(device);
    }
    for (int device = 0, got; device < 3; device++) {
        SUCCEEDS(cudaSetDevice(device));
        SUCCEEDS(cudaMemcpyFromSymbol(&got, tally, sizeof got));
        EXPECT(got == 10 + device);
    }
}

// There is one for all devices, which lasts until the last of them is reset.
static void managed_variables()
{
    for (int device = 0; device < 3; device++) {
        SUCCEEDS(cudaSetDevice(device));
        add_to_common_tally<<<1, 1>>>(1);
        SUCCEEDS(cudaDeviceSynchronize());
        EXPECT(common_tally == 11 + device);
    }
    for (int device = 0; device < 3; device++) {
        SUCCEEDS(cudaSetDevice(device));
        add_to_common_tally<<<1, 1>>>(1);
        SUCCEEDS(cudaDeviceSynchronize());
        EXPECT(common_tally == 14 + device);
        SUCCEEDS(cudaDeviceReset());
    }
    EXPECT(common_tally == 10);
}

static void memory()
{
    void *large[2], *more;
    for (int device : {0, 1}) {
        SUCCEEDS(cudaSetDevice(device));
        SUCCEEDS(cudaMalloc(&large[device], 40 << 20));
        EXPECT(cudaMalloc(&more, 40 << 20) == cudaErrorMemoryAllocation);
    }
    cudaGetLastError();
    cudaPointerAttributes attributes;
    SUCCEEDS(cudaPointerGetAttributes(&attributes, large[0]));
    EXPECT(attributes.device == 0);
    char *oversized;
    SUCCEEDS(cudaMallocManaged(&oversized, 1ULL << 33));
    oversized[0] = oversized[(1ULL << 33) - 1] = 1;
    SUCCEEDS(cudaFree(oversized));
    SUCCEEDS(cudaFree(large[0]));
    SUCCEEDS(cudaFree(large[1]));
}

static void peers()
{
    int *words[2], got = 0, can;
    cudaStream_t streams[2];
    cudaEvent_t filled;
    for (int device : {1, 0}) {
        SUCCEEDS(cudaSetDevice(device));
        SUCCEEDS(cudaMalloc(&words[device], 2 * sizeof got));
        SUCCEEDS(cudaStreamCreate(&streams[device]));
    }
    SUCCEEDS(cudaEventCreate(&filled));
    EXPECT(cudaEventRecord(filled, streams[1]) == cudaErrorInvalidResourceHandle);
    copy_word<<<1, 1, 0, streams[1]>>>(words[0], words[0]);
    EXPECT(cudaGetLastError() == cudaErrorInvalidResourceHandle);
    SUCCEEDS(cudaMemsetAsync(words[0], 1, sizeof got, streams[0]));
    SUCCEEDS(cudaEventRecord(filled, streams[0]));

    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaDeviceCanAccessPeer(&can, 1, 0));
    EXPECT(can && cudaDeviceDisablePeerAccess(0) == cudaErrorPeerAccessNotEnabled);
    SUCCEEDS(cudaDeviceEnablePeerAccess(0, 0));
    EXPECT(cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
    cudaGetLastError();
    SUCCEEDS(cudaStreamWaitEvent(streams[1], filled));
    copy_word<<<1, 1, 0, streams[1]>>>(words[1], words[0]);
    SUCCEEDS(cudaMemcpyPeer(words[0] + 1, 0, words[1], 1, sizeof got));
    SUCCEEDS(cudaMemcpy(&got, words[0] + 1, sizeof got, cudaMemcpyDeviceToHost));
    EXPECT(got == 0x01010101);

    // The access ends when either device is reset.
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaDeviceReset());
    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaDeviceEnablePeerAccess(0, 0));
    SUCCEEDS(cudaDeviceDisablePeerAccess(0));
}

// Device 2 fills a word of a graph's, and device 0 reads it.
static cudaError_t read_graph_memory(bool is_granted)
{
    cudaMemPool_t pool;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaMemAccessDesc grant = {{cudaMemLocationTypeDevice, 0},
                               is_granted ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone};
    int *word;
    SUCCEEDS(cudaSetDevice(2));
    SUCCEEDS(cudaDeviceGetDefaultMemPool(&pool, 2));
    SUCCEEDS(cudaMemPoolSetAccess(pool, &grant, 1));
    SUCCEEDS(cudaStreamCreate(&stream));
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SUCCEEDS(cudaMallocAsync(&word, sizeof *word, stream));
    SUCCEEDS(cudaMemsetAsync(word, 1, sizeof *word, stream));
    SUCCEEDS(cudaStreamEndCapture(stream, &graph));
    SUCCEEDS(cudaGraphInstantiate(&executable, graph));
    SUCCEEDS(cudaGraphLaunch(executable, stream));
    SUCCEEDS(cudaStreamSynchronize(stream));
    SUCCEEDS(cudaSetDevice(0));
    int *copy = managed<int>();
    copy_word<<<1, 1>>>(copy, word);
    cudaError_t status = cudaDeviceSynchronize();
    EXPECT(status || *copy == 0x01010101);
    return status;
}

// A captured allocation takes the access that its pool had.
static void graph_memory()
{
    SUCCEEDS(read_graph_memory(true));
    EXPECT(read_graph_memory(false) == cudaErrorIllegalAddress);
    SUCCEEDS(cudaDeviceReset());
    cudaGetLastError();
}

// Freeing memory, or resetting its device, waits for another device's copies from it.
static void freeing()
{
    const size_t size = 16 << 20;
    for (bool resets : {false, true}) {
        char *from, *to, last = 0;
        cudaStream_t stream;
        SUCCEEDS(cudaSetDevice(0));
        SUCCEEDS(cudaMalloc(&from, size));
        SUCCEEDS(cudaMemset(from, 7, size));
        SUCCEEDS(cudaDeviceSynchronize());
        SUCCEEDS(cudaSetDevice(1));
        SUCCEEDS(cudaMalloc(&to, size));
        SUCCEEDS(cudaStreamCreate(&stream));
        SUCCEEDS(cudaLaunchHostFunc(stream, [](void *) { usleep(50000); }, nullptr));
        SUCCEEDS(cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream));
        SUCCEEDS(cudaSetDevice(0));
        SUCCEEDS(resets ? cudaDeviceReset() : cudaFree(from));
        SUCCEEDS(cudaSetDevice(1));
        SUCCEEDS(cudaStreamQuery(stream));
        SUCCEEDS(cudaMemcpy(&last, to + size - 1, 1, cudaMemcpyDeviceToHost));
        EXPECT(last == 7);
        SUCCEEDS(cudaFree(to));
    }
}

// Compute capability 8.0 has them, so programs do not always ask first.
static void cache_hints()
{
    cudaDeviceProp device;
    size_t kept;
    SUCCEEDS(cudaGetDeviceProperties(&device, 0));
    EXPECT(device.persistingL2CacheMaxSize > 0 && device.accessPolicyMaxWindowSize > 0);
    SUCCEEDS(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, device.persistingL2CacheMaxSize));
    SUCCEEDS(cudaDeviceGetLimit(&kept, cudaLimitPersistingL2CacheSize));
    EXPECT(kept == (size_t)device.persistingL2CacheMaxSize);
}

static void errors()
{
    SUCCEEDS(cudaSetDevice(2));
    copy_word<<<1, 1>>>(nullptr, nullptr);
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    SUCCEEDS(cudaSetDevice(0));
    add_to_tally<<<1, 1>>>(1);
    SUCCEEDS(cudaDeviceSynchronize());
}

int main(int, char **words)
{
    return run_scenarios(words, {SCENARIO(visible), SCENARIO(variables), SCENARIO(managed_variables),
                                 SCENARIO(memory), SCENARIO(peers), SCENARIO(freeing),
                                 SCENARIO(graph_memory), SCENARIO(cache_hints), SCENARIO(errors)});
}

// What blocking calls wait for, and what they do not. Copies are ordered as the programming guide's
// "Peer-to-Peer Memory Copy" and the runtime API's "API synchronization behavior" say. A free waits
// for the work that may use the memory, as docs/cpu-device.md says.
// flags: -lcurand
// env: HEDDLE_DEVICE=cpu HEDDLE_CPU_DEVICES=3
// once
#include <curand.h>
#include <thread>
#include <unistd.h>

#include "expect.h"

__global__ void store(int *to, int value) { *to = value; }
__global__ void await(volatile int *flag)
{
    while (!*flag)
        continue;
}

static void delay(cudaStream_t stream = nullptr)
{
    SUCCEEDS(cudaLaunchHostFunc(stream, [](void *) { usleep(50000); }, nullptr));
}

// Leaves that device current.
static int *zero_on(int device)
{
    int *word;
    SUCCEEDS(cudaSetDevice(device));
    SUCCEEDS(cudaMalloc(&word, 2 * sizeof *word));
    SUCCEEDS(cudaMemset(word, 0, sizeof *word));
    SUCCEEDS(cudaDeviceSynchronize());
    return word;
}

static bool is_idle(int device)
{
    SUCCEEDS(cudaSetDevice(device));
    return cudaStreamQuery(nullptr) == cudaSuccess;
}

static void copy_plain(int *to, int *from)
{
    SUCCEEDS(cudaMemcpy(to, from, sizeof *to, cudaMemcpyDefault));
}

static void copy_box(int *to, int *from)
{
    cudaMemcpy3DPeerParms box = {};
    box.dstPtr = make_cudaPitchedPtr(to, sizeof *to, 1, 1);
    box.srcPtr = make_cudaPitchedPtr(from, sizeof *to, 1, 1);
    box.srcDevice = 1;
    box.extent = make_cudaExtent(sizeof *to, 1, 1);
    SUCCEEDS(cudaMemcpy3DPeer(&box));
}

static void a_copy_between_devices_is_ordered_with_both()
{
    for (auto copy : {copy_plain, copy_box}) {
        for (int current : {0, 1, 2}) {
            int *to = zero_on(0), *from = zero_on(1), got = 0;
            delay();
            store<<<1, 1>>>(from, 7);
            SUCCEEDS(cudaSetDevice(current));
            copy(to, from);
            SUCCEEDS(cudaSetDevice(0));
            SUCCEEDS(cudaMemcpy(&got, to, sizeof got, cudaMemcpyDeviceToHost));
            EXPECT(got == 7);
        }
    }
}

static void a_copy_within_the_host_is_over_on_return()
{
    int *pinned, pageable = 2;
    SUCCEEDS(cudaMallocHost(&pinned, 2 * sizeof *pinned));
    pinned[1] = 1;
    for (int *from : {pinned + 1, &pageable}) {
        pinned[0] = 0;
        delay();
        SUCCEEDS(cudaMemcpyAsync(pinned, from, sizeof *from, cudaMemcpyHostToHost));
        EXPECT(pinned[0] == *from);
    }
}

static void a_free_passes_a_device_that_cannot_reach_the_memory()
{
    int *flag = managed<int>(), *here = zero_on(0), *there = zero_on(1);
    SUCCEEDS(cudaMemcpyPeerAsync(there, 1, here, 0, sizeof *here));
    SUCCEEDS(cudaDeviceEnablePeerAccess(2, 0));
    SUCCEEDS(cudaDeviceSynchronize());
    await<<<1, 1>>>(flag);
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaFree(here));
    *(volatile int *)flag = 1;
    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaDeviceSynchronize());
    SUCCEEDS(cudaDeviceDisablePeerAccess(2));
}

static void a_free_waits_for_a_peer()
{
    int *word = zero_on(0);
    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaDeviceEnablePeerAccess(0, 0));
    delay();
    store<<<1, 1>>>(word, 1);
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaFree(word));
    EXPECT(is_idle(1));
    SUCCEEDS(cudaDeviceDisablePeerAccess(0));
}

static void a_free_waits_for_a_library_call()
{
    curandGenerator_t generator;
    int *word;
    cudaMemPool_t pool;
    cudaMemAccessDesc grant = {{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaDeviceGetDefaultMemPool(&pool, 0));
    SUCCEEDS(cudaMemPoolSetAccess(pool, &grant, 1));
    SUCCEEDS(cudaMallocAsync(&word, sizeof *word, nullptr));
    SUCCEEDS(cudaDeviceSynchronize());
    SUCCEEDS(cudaSetDevice(1));
    EXPECT(!curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    delay();
    EXPECT(!curandGenerate(generator, (unsigned *)word, 1));
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaFree(word));
    EXPECT(is_idle(1));
}

static void a_free_of_managed_memory_waits_for_every_device()
{
    SUCCEEDS(cudaSetDevice(0));
    int *word = managed<int>();
    SUCCEEDS(cudaSetDevice(1));
    delay();
    store<<<1, 1>>>(word, 1);
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaFree(word));
    EXPECT(is_idle(1));
}

static void a_free_from_a_pool_waits_for_its_device()
{
    int *word;
    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaMallocAsync(&word, sizeof *word, nullptr));
    delay();
    SUCCEEDS(cudaMemsetAsync(word, 0, sizeof *word));
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaFree(word));
    EXPECT(is_idle(1));
}

// Each thread reads the last device's memory, and frees and resets while the others work.
static void threads_work_on_a_device_each()
{
    int *source = zero_on(2);
    store<<<1, 1>>>(source, 7);
    auto work = [=](int device) {
        for (int round = 0; round < 200; round++) {
            int *word = zero_on(device), got = 0;
            copy_plain(word, source);
            SUCCEEDS(cudaMemcpy(&got, word, sizeof got, cudaMemcpyDeviceToHost));
            EXPECT(got == 7);
            SUCCEEDS(cudaFree(managed<int>()));
            SUCCEEDS(round % 10 ? cudaFree(word) : cudaDeviceReset());
        }
    };
    std::thread other(work, 1);
    work(0);
    other.join();
}

int main(int, char **words)
{
    alarm(60);
    return run_scenarios(words, {SCENARIO(a_copy_between_devices_is_ordered_with_both),
                                 SCENARIO(a_copy_within_the_host_is_over_on_return),
                                 SCENARIO(a_free_passes_a_device_that_cannot_reach_the_memory),
                                 SCENARIO(a_free_waits_for_a_peer),
                                 SCENARIO(a_free_waits_for_a_library_call),
                                 SCENARIO(a_free_of_managed_memory_waits_for_every_device),
                                 SCENARIO(a_free_from_a_pool_waits_for_its_device),
                                 SCENARIO(threads_work_on_a_device_each)});
}

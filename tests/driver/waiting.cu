// Blocks, streams and the host that wait for each other all finish, however few the workers.
#include <cooperative_groups.h>

#include "expect.h"

__global__ void meet(volatile unsigned *arrivals, unsigned *seen)
{
    if (threadIdx.x == 0) {
        atomicAdd((unsigned *)arrivals, 1);
        while (*arrivals < gridDim.x)
            ;
    }
    __syncthreads();
    atomicAdd(seen, *arrivals);
}

// As many blocks as a large GPU holds at once, with no cooperative launch.
static void blocks_meet()
{
    unsigned *words = managed<unsigned>(2);
    meet<<<1000, 64>>>(words, words + 1);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(words[1] == 1000 * 1000 * 64);
}

__global__ void relay(volatile int *baton, int step)
{
    if (threadIdx.x == 0) {
        int mine = step > 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
        while (*baton != mine)
            ;
        *baton = mine + 1;
    }
}

static void blocks_relay()
{
    int *batons = managed<int>(2);
    relay<<<20000, 32>>>(batons, 1);
    relay<<<100, 32>>>(batons + 1, -1);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(batons[0] == 20000 && batons[1] == 100);
}

__global__ void count_under_lock(int *lock, volatile int *count)
{
    while (atomicCAS(lock, 0, 1))
        ;
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}

static void threads_share_a_lock()
{
    int *words = managed<int>(2);
    count_under_lock<<<100, 96>>>(words, words + 1);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(words[1] == 9600);
}

__global__ void rotate(int *ring, int rounds)
{
    auto grid = cooperative_groups::this_grid();
    int me = grid.thread_rank();
    for (int round = 0; round < rounds; round++) {
        int next = ring[(me + blockDim.x) % grid.size()];
        grid.sync();
        ring[me] = next;
        grid.sync();
    }
}

static cudaError_t rotate_once(int blocks)
{
    int rounds = 1, *ring = managed<int>(blocks * 64);
    void *arguments[] = {&ring, &rounds};
    return cudaLaunchCooperativeKernel((void *)rotate, blocks, 64, arguments);
}

static void grid_synchronises()
{
    int each, processors, rounds = 50;
    SUCCEEDS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, 64, 0));
    SUCCEEDS(rotate_once(128)); // it fits an A100, whatever the program has asked
    SUCCEEDS(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    SUCCEEDS(rotate_once(108));
    int blocks = each * processors, size = blocks * 64, *ring = managed<int>(size);
    for (int i = 0; i < size; i++)
        ring[i] = i;
    void *arguments[] = {&ring, &rounds};
    EXPECT(cudaLaunchCooperativeKernel((void *)rotate, blocks + 1, 64, arguments) ==
           cudaErrorCooperativeLaunchTooLarge);
    SUCCEEDS(cudaLaunchCooperativeKernel((void *)rotate, blocks, 64, arguments));
    SUCCEEDS(cudaDeviceSynchronize());
    for (int i = 0; i < size; i++)
        EXPECT(ring[i] == (i + rounds * 64) % size);
}

__global__ void rally(volatile int *ball, int side, int strokes)
{
    for (int stroke = side; stroke < strokes; stroke += 2) {
        while (*ball != stroke)
            ;
        *ball = stroke + 1;
    }
}

static void streams_rally()
{
    int *ball = managed<int>();
    cudaStream_t streams[2];
    for (int side : {1, 0}) {
        SUCCEEDS(cudaStreamCreateWithPriority(&streams[side], cudaStreamNonBlocking, -side));
        rally<<<1, 1, 0, streams[side]>>>(ball, side, 100);
    }
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(*ball == 100);
}

static void host_rallies()
{
    volatile int *ball = managed<int>();
    rally<<<1, 1>>>(ball, 0, 20);
    for (int stroke = 1; stroke < 20; stroke += 2) {
        while (*ball != stroke)
            ;
        EXPECT(stroke == 19 || cudaStreamQuery(nullptr) == cudaErrorNotReady);
        *ball = stroke + 1;
    }
    SUCCEEDS(cudaDeviceSynchronize());
}

static void copy_releases_a_kernel()
{
    int *ball, two = 2;
    cudaStream_t other;
    SUCCEEDS(cudaMalloc(&ball, sizeof *ball));
    SUCCEEDS(cudaMemcpy(ball, &two, sizeof two, cudaMemcpyHostToDevice));
    SUCCEEDS(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    rally<<<1, 1>>>(ball, 0, 1);
    SUCCEEDS(cudaMemsetAsync(ball, 0, sizeof *ball, other));
    SUCCEEDS(cudaMemcpy(&two, ball, sizeof two, cudaMemcpyDeviceToHost));
    EXPECT(two == 1);
}

constexpr int SLOTS = 8;

__device__ void insert(int *slots, int key)
{
    for (int at = key; atomicCAS(&slots[at % SLOTS], 0, key) != 0;)
        at++;
}

__global__ void produce(int *slots)
{
    insert(slots, blockIdx.x * blockDim.x + threadIdx.x + 1);
}

__device__ int drain(int *slots, int count)
{
    int sum = 0;
    for (int at = 0; count; at++) {
        int key = atomicExch(&slots[at % SLOTS], 0);
        sum += key;
        count -= key != 0;
    }
    return sum;
}

__global__ void consume(int *slots, int count, int *sum)
{
    *sum = drain(slots, count);
}

// The grid's last thread empties the table for all the others.
__global__ void produce_and_consume(int *slots, int *sum)
{
    int me = blockIdx.x * blockDim.x + threadIdx.x, last = gridDim.x * blockDim.x - 1;
    if (me == last)
        *sum = drain(slots, last);
    else
        insert(slots, me + 1);
}

static void probes_wait_for_room()
{
    int *slots = managed<int>(SLOTS), *sums = managed<int>(2);
    produce_and_consume<<<2, 64>>>(slots, sums);
    SUCCEEDS(cudaDeviceSynchronize());
    cudaStream_t other;
    SUCCEEDS(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    produce<<<2, 64>>>(slots);
    consume<<<1, 1, 0, other>>>(slots, 128, sums + 1);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(sums[0] == 127 * 128 / 2 && sums[1] == 128 * 129 / 2);
}

// Blocks run in batches until one waits. This one waits for the next, which is in its batch.
__global__ void wait_once(volatile int *done, int waiter)
{
    int me = blockIdx.x * blockDim.x + threadIdx.x, after = 0;
    if (me == waiter)
        while (!(after = done[me + blockDim.x]))
            ;
    done[me] = done[me] + after + 1;
}

static void one_block_of_many_waits()
{
    int threads = 20000 * 32, waiter = threads / 2 + 5, *done = managed<int>(threads), wrong = 0;
    wait_once<<<threads / 32, 32>>>(done, waiter);
    SUCCEEDS(cudaDeviceSynchronize());
    for (int i = 0; i < threads; i++)
        wrong += done[i] != 1 + (i == waiter);
    EXPECT(wrong == 0);
}

int main(int, char **words)
{
    return run_scenarios(words, {SCENARIO(blocks_meet), SCENARIO(blocks_relay),
                                 SCENARIO(threads_share_a_lock), SCENARIO(grid_synchronises),
                                 SCENARIO(streams_rally), SCENARIO(host_rallies),
                                 SCENARIO(copy_releases_a_kernel), SCENARIO(probes_wait_for_room),
                                 SCENARIO(one_block_of_many_waits)});
}

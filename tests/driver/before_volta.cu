// Before compute capability 7.0 a warp is together again after a loop, and code relies on that.
// flags: -arch=sm_60
// env: HEDDLE_DEVICE=cpu
#include "expect.h"

enum { SLOTS = 4096 };

// Lane l passes 100 l full slots. Then the warp sums with no __syncwarp.
__global__ void probe(int *table, unsigned *together, int *sum)
{
    __shared__ volatile int steps[32];
    int lane = threadIdx.x, count = 0;
    for (int slot = SLOTS - 100 * lane; atomicCAS(&table[slot + lane], 0, lane + 1) != 0; slot++)
        count++;
    together[lane] = __activemask();
    steps[lane] = count > 0;
    for (int half = 16; half > 0; half /= 2)
        if (lane < half)
            steps[lane] += steps[lane + half];
    if (lane == 0)
        *sum = steps[0];
}

static void after_a_probe()
{
    int *table = managed<int>(2 * SLOTS), *sum = managed<int>();
    unsigned *together = managed<unsigned>(32);
    for (int slot = 0; slot < SLOTS; slot++)
        table[slot] = -1;
    probe<<<1, 32>>>(table, together, sum);
    SUCCEEDS(cudaDeviceSynchronize());
    for (int lane = 0; lane < 32; lane++)
        EXPECT(together[lane] == ~0U);
    EXPECT(*sum == 31);
}

__global__ void await_block(volatile int *flag, unsigned *together)
{
    if (blockIdx.x == 1)
        *flag = 1;
    else if (threadIdx.x == 0)
        while (!*flag)
            ;
    together[32 * blockIdx.x + threadIdx.x] = __activemask();
}

static void after_another_block()
{
    unsigned *together = managed<unsigned>(64);
    await_block<<<2, 32>>>(managed<int>(), together);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(together[0] == ~0U && together[1] == ~0U);
}

__global__ void take_turns(int *lock, volatile int *count)
{
    while (atomicCAS(lock, 0, 1) != 0)
        ;
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
}

// This would hang on those cards. It takes a second to find that out, so it runs only on request.
static void with_a_lock()
{
    int *words = managed<int>(2);
    take_turns<<<2, 64>>>(words, words + 1);
    SUCCEEDS(cudaDeviceSynchronize());
    EXPECT(words[1] == 128);
}

int main(int, char **words)
{
    if (words[1])
        return run_scenarios(words, {SCENARIO(with_a_lock)});
    return run_scenarios(words, {SCENARIO(after_a_probe), SCENARIO(after_another_block)});
}

// What generated kernels call. Like them, it is compiled once for each side.

DEVICE u32 mix(u32 a, u32 b)
{
    return (a ^ a >> 15) * 0x2c1b3c6du + b;
}

DEVICE int clamp(int x, int low, int high)
{
    x = x < low ? low : x;
    return x > high ? high : x;
}

DEVICE u32 thread_index()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

DEVICE u32 global_index()
{
    u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return block * (blockDim.x * blockDim.y * blockDim.z) + thread_index();
}

DEVICE u32 last_global_index()
{
    return gridDim.x * gridDim.y * gridDim.z * (blockDim.x * blockDim.y * blockDim.z) - 1;
}

// in[index], by way of a 32-bit sum that passes 2^31.
DEVICE u32 load_biased(const u32 *in, u32 index, u32 bias)
{
    return in[(u64)(index + bias) - bias];
}

// Twelve sums that take their steps side by side. All are small enough to be exact.
DEVICE u32 patch_of_sums(u32 a, u32 b)
{
    float sums[12] = {};
#pragma unroll 1
    for (int step = 0; step < 3; step++)
        for (int i = 0; i < 12; i++)
            sums[i] = fmaf((float)(a >> (i / 4 + step) & 255), (float)(b >> (i % 4 + step) & 255), sums[i]);
    u32 result = 0;
    for (int i = 0; i < 12; i++)
        result = result * 3 + (u32)sums[i];
    return result;
}

// Much of this follows from the two words alone.
DEVICE u32 weigh(const u32 *pair, u32 weight)
{
    uint2 words = *(const uint2 *)pair;
    return mix(words.x, words.y) * weight + words.y;
}

// A shuffle in which a lane whose source is absent from the mask reads itself.
DEVICE u32 shuffle(ShuffleMode mode, u32 mask, u32 value, u32 operand, u32 width)
{
    u32 lane = thread_index() % 32;
    operand %= width;
    if (mask != ~0u && !(mask >> source_lane(mode, lane, operand, width) & 1))
        operand = mode == INDEX ? lane : 0;
    switch (mode) {
    case INDEX: return __shfl_sync(mask, value, operand, width);
    case UP: return __shfl_up_sync(mask, value, operand, width);
    case DOWN: return __shfl_down_sync(mask, value, operand, width);
    default: return __shfl_xor_sync(mask, value, operand, width);
    }
}

DEVICE void add_by_swapping(u32 *word, u32 amount)
{
    u32 seen = atomicAdd(word, 0u), expected;
    do {
        expected = seen;
        seen = atomicCAS(word, expected, expected + amount);
    } while (seen != expected);
}

// Into a table of 64 slots that never fills. Returns the key.
DEVICE u32 insert(u32 *slots, u32 key)
{
    for (u32 at = key % 8;; at = (at + 1) % 64) {
        u32 found = atomicCAS(&slots[at], 0u, key);
        if (found == 0 || found == key)
            return found | key;
    }
}

// The first word is a lock, and the second is the sum that it guards.
DEVICE void add_under_lock(u32 *pair, u32 amount)
{
    while (atomicCAS(pair, 0u, 1u) != 0)
        continue;
    __threadfence();
    volatile u32 *sum = pair + 1;
    *sum = *sum + amount;
    __threadfence();
    atomicExch(pair, 0u);
}

// Two functions that call each other: one from a loop, and one with an array in its frame.
NOINLINE u32 visit(const u32 *in, u32 depth, u32 x);

NOINLINE u32 walk(const u32 *in, u32 depth, u32 x)
{
    u32 sum = x;
#pragma unroll 1
    for (u32 child = 0; depth && child < in[x % 999] % 4; child++)
        sum = sum * 5 + (child == x % 3 ? 1 : visit(in, depth - 1, x + sum));
    return sum;
}

NOINLINE u32 visit(const u32 *in, u32 depth, u32 x)
{
    u32 kept[4] = {x, depth, in[x % 99], 7};
    kept[x % 4] += walk(in, depth, x * 3);
    return kept[x / 4 % 4] + (depth && x % 2 ? visit(in, depth - 1, kept[depth % 4]) * 3 : 0);
}

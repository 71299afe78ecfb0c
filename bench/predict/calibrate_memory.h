// The caches, the card's memory, and atomics. The memory holds zeros, so adding a loaded value to
// an address makes the next access wait without moving it.
#pragma once

__constant__ int constants[1024];

enum Path { GLOBAL_4, GLOBAL_16, CONSTANT, TEXTURE };

template <int PATH> __global__ void run_hits(char *data, cudaTextureObject_t texture, int stride, int trips) {
    int sum = 0, offset = threadIdx.x % 32 * stride;
    for (int i = 0; i < trips; i += 8) {
#pragma unroll
        for (int k = 0; k < 8; k++) {
            const char *at = data + offset + k * 4096;
            if (PATH == GLOBAL_4) sum += __ldca((int *)at);
            if (PATH == GLOBAL_16) { int4 v = __ldca((int4 *)at); sum += v.x ^ v.y ^ v.z ^ v.w; }
            if (PATH == CONSTANT) sum += constants[offset / 4 + k * 32];
            if (PATH == TEXTURE) sum += __float_as_int(tex2D<float>(texture, offset * 0.25f + 0.3f, k + 0.3f));
        }
        offset += sum;
    }
    if (sum) *data = 1;
}

template <int PATH> static void measure_hits(const char *name, int stride, cudaTextureObject_t texture = 0) {
    auto crowd = [&](int n) { run_hits<PATH><<<2 * sms, 1024>>>(memory, texture, stride, n); };
    REPORT(trip_cycles(512, crowd) / 64, "SM cycles/warp", "l1.%s.stride_%d", name, stride);
}

static void measure_l1() {
    for (int stride : {0, 4, 8, 16, 32, 64, 128, 132, 136, 160, 256, 512, 1028}) measure_hits<GLOBAL_4>("load_4", stride);
    for (int stride : {0, 16, 32, 128}) measure_hits<GLOBAL_16>("load_16", stride);
    for (int stride : {0, 4}) measure_hits<CONSTANT>("constant", stride);
    cudaResourceDesc image = {cudaResourceTypePitch2D};
    image.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), 1024, 1024, 4096};
    cudaTextureDesc sampler = {};
    sampler.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &image, &sampler, nullptr);
    for (int stride : {4, 16}) measure_hits<TEXTURE>("bilinear", stride, texture);
    REPORT(8 * trip_cycles(4096, [&](int n) { run_hits<TEXTURE><<<1, 32>>>(memory, texture, 0, n); }), "cycles", "latency.eight_fetches");
}

// Each thread has one load in flight, and the grid walks through `bytes` again and again.
template <typename T> __global__ void run_walk(char *data, unsigned bytes, int trips) {
    unsigned at = THREAD * sizeof(T), step = gridDim.x * blockDim.x * sizeof(T), last = 0;
#pragma unroll 4
    for (int i = 0; i < trips; i++) {
        T value = __ldca((T *)(data + (at & (bytes - 1))));
        unsigned *words = (unsigned *)&value;
        for (int k = 0; k < sizeof(T) / 4; k++) last |= words[k];
        at += step + last;
    }
    if (last) *data = 1;
}

static void measure_latency() {
    auto chase = [](unsigned bytes) {
        double us = device_us([&] {
            if (bytes == 1 << 30) cudaMemsetAsync(memory + (1 << 29), 0, 1 << 28);
            run_walk<unsigned><<<1, 32>>>(memory, bytes, 16384);
        });
        return us * cycles_per_us / 16384;
    };
    REPORT(chase(4096), "cycles", "latency.l1");
    REPORT(chase(1 << 20), "cycles", "latency.l2");
    REPORT(chase(1 << 30) - device_us([] { cudaMemsetAsync(memory, 0, 1 << 28); }) * cycles_per_us / 16384, "cycles", "latency.dram");
    for (int warps : {1, 4, 8, 16, 32, 48, 64}) {
        int threads = warps > 1 ? 128 : 32, blocks = sms * warps * 32 / threads, trips = 16384 / warps;
        REPORT(trip_cycles(trips, [&](int n) { run_walk<unsigned><<<blocks, threads>>>(memory, 1 << 30, n); }), "cycles", "loaded_latency.dram.4_bytes.%d_warps", warps);
        REPORT(trip_cycles(trips / 2, [&](int n) { run_walk<uint4><<<blocks, threads>>>(memory, 1 << 30, n); }), "cycles", "loaded_latency.dram.16_bytes.%d_warps", warps);
    }
}

enum Traffic { READ, WRITE, COPY, UPDATE };

// One pass over `count` elements that are `stride` elements apart.
template <int TRAFFIC, typename T> __global__ void run_pass(T *data, unsigned count, unsigned stride, int passes) {
    unsigned seen = 0, threads = gridDim.x * blockDim.x;
    for (int pass = 0; pass < passes; pass++)
        for (unsigned i = (THREAD + pass * 7 * blockDim.x) % threads; i < count; i += 4 * threads) {
            T values[4] = {};
            for (int k = 0; k < 4; k++)
                if (TRAFFIC != WRITE && i + k * threads < count) values[k] = __ldcg(data + size_t(i + k * threads) * stride);
            for (int k = 0; k < 4; k++) {
                if (TRAFFIC != READ && i + k * threads < count) data[size_t(i + k * threads + (TRAFFIC == COPY) * count) * stride] = values[k];
                for (int w = 0; w < sizeof(T) / 4; w++) seen |= ((unsigned *)&values[k])[w];
            }
        }
    if (seen) *(int *)data = 1;
}

template <int TRAFFIC> __global__ void run_random(int *data, unsigned words, int trips) {
    int seen = 0;
#pragma unroll 4
    for (int i = 0; i < trips; i++) {
        int *at = data + (scramble(THREAD + i * 0x1000193) & (words - 1));
        if (TRAFFIC == READ) seen |= __ldcg(at);
        if (TRAFFIC == WRITE) *at = 0;
        if (TRAFFIC == UPDATE) atomicAdd(at, trips >> 30);
    }
    if (seen) *data = 1;
}

template <int TRAFFIC> static void measure_traffic(const char *name) {
    int sides = TRAFFIC == COPY ? 2 : 1;
    for (unsigned mb : {8, 16, 20, 24, 28, 32, 40, 48, 64, 96, 512}) {
        unsigned count = (mb << 20) / 16 / sides;
        auto launches = [&](int n) { for (int i = 0; i < n; i++) run_pass<TRAFFIC><<<count / 1024, 256>>>((uint4 *)memory, count, 1, 1); };
        REPORT(trip_cycles(4, launches) / cycles_per_us, "us", "pass.%s.%u_MiB", name, mb);
    }
    auto passes = [&](int blocks, int n) { run_pass<TRAFFIC><<<blocks, 1024>>>((uint4 *)memory, (1 << 20) / sides, 1, n); };
    for (int blocks : {1, 2 * sms})
        REPORT((16 << 20) / trip_cycles(blocks > 1 ? 32 : 2, [&](int n) { passes(blocks, n); }), "bytes/cycle", "l2.%s.%d_blocks", name, blocks);
    for (unsigned mb : {16, 1024})
        for (unsigned stride : {1, 2, 8, 16, 32, 64}) {
            unsigned count = (mb << 18) / stride / sides;
            auto strided = [&](int n) { run_pass<TRAFFIC><<<2 * sms, 1024>>>((unsigned *)memory, count, stride, n); };
            REPORT(count / trip_cycles(mb > 16 ? 1 : 32, strided), "words/cycle", "strided.%s.%u_MiB.%u_bytes", name, mb, 4 * stride);
        }
    for (unsigned mb : {4, 16, 32, 64, 128, 1024})
        if (TRAFFIC != COPY)
            REPORT(2048 * sms / trip_cycles(32, [&](int n) { run_random<TRAFFIC><<<2 * sms, 1024>>>((int *)memory, mb << 18, n); }), "words/cycle", "random.%s.%u_MiB", name, mb);
}

static void measure_bandwidth() {
    measure_traffic<READ>("read");
    measure_traffic<WRITE>("write");
    measure_traffic<COPY>("copy");
    measure_traffic<UPDATE>("update");
}

// `lanes` of each warp add to one of `words` addresses: at random, or each beside its neighbour.
template <typename T, bool IS_USED> __global__ void run_atomic(T *data, int lanes, unsigned words, bool is_random, int trips) {
    if (threadIdx.x % 32 >= lanes) return;
    T last = 0;
    for (int i = 0; i < trips; i++) {
        unsigned index = THREAD + i * 0x1000a0;
        T old = atomicAdd(data + ((is_random ? scramble(index) : index) & (words - 1)), last + T(trips >> 30));
        if (IS_USED) last = old;
    }
    if (last) *data = 1;
}

template <typename T, bool IS_USED> static void measure_atomic(const char *name) {
    auto cycles = [](int lanes, unsigned words, bool is_random) {
        return trip_cycles(words > 4096 ? 64 : 4, [&](int n) { run_atomic<T, IS_USED><<<sms, 1024>>>((T *)memory, lanes, words, is_random, n); }) / (32 * sms);
    };
    REPORT(cycles(1, 1, false), "cycles/warp", "atomic.%s.one_lane", name);
    for (unsigned words : {1, 8, 32, 256, 1024, 4096, 1 << 20}) {
        REPORT(cycles(32, words, false), "cycles/warp", "atomic.%s.adjacent.%u", name, words);
        REPORT(cycles(32, words, true), "cycles/warp", "atomic.%s.random.%u", name, words);
    }
}

static void measure_atomics() {
    measure_atomic<int, false>("int");
    measure_atomic<int, true>("int_used");
    measure_atomic<float, false>("float");
    measure_atomic<double, false>("double");
    REPORT(trip_cycles(1000, [](int n) { run_atomic<int, true><<<1, 32>>>((int *)memory, 1, 1, false, n); }), "cycles", "latency.atomic");
}

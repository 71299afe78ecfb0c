// Inside a multiprocessor: the rate and latency of instructions, barriers and shared memory.
#pragma once

// name, type, its constraint, PTX that updates %0 from %0, %1 and %2
#define INSTRUCTIONS(X)                                                                          \
    X(fma_f32, float, "f", "fma.rn.f32 %0, %0, %1, %2;")                                         \
    X(fma_f64, double, "d", "fma.rn.f64 %0, %0, %1, %2;")                                        \
    X(fma_f16x2, int, "r", "fma.rn.f16x2 %0, %0, %1, %2;")                                       \
    X(mad_s32, int, "r", "mad.lo.s32 %0, %0, %1, %2;")                                           \
    X(mul_hi_u32, int, "r", "mul.hi.u32 %0, %0, %1;")                                            \
    X(mad_wide, long long, "l", "{.reg .b32 a, b; mov.b64 {a, b}, %0; mad.wide.s32 %0, a, b, %1;}") \
    X(mul_s64, long long, "l", "mul.lo.s64 %0, %0, %0;")                                         \
    X(shift, int, "r", "shf.l.wrap.b32 %0, %0, %1, %2;")                                         \
    X(add_and_xor, int, "r", "add.s32 %0, %0, %1; xor.b32 %0, %0, %2;")                          \
    X(compare_and_select, float, "f", "{.reg .pred p; setp.lt.f32 p, %0, %1; selp.f32 %0, %2, %0, p;}") \
    X(dp4a, int, "r", "dp4a.s32.s32 %0, %0, %1, %2;")                                            \
    X(popc, int, "r", "popc.b32 %0, %0;")                                                        \
    X(ex2, float, "f", "ex2.approx.ftz.f32 %0, %0;")                                             \
    X(sin, float, "f", "sin.approx.f32 %0, %0;")                                                 \
    X(rsqrt, float, "f", "rsqrt.approx.f32 %0, %0;")                                             \
    X(sqrt_f32, float, "f", "sqrt.rn.f32 %0, %0;")                                               \
    X(rcp_f32, float, "f", "rcp.rn.f32 %0, %0;")                                                 \
    X(div_f32, float, "f", "div.rn.f32 %0, %1, %0;")                                             \
    X(sqrt_f64, double, "d", "sqrt.rn.f64 %0, %0;")                                              \
    X(div_f64, double, "d", "div.rn.f64 %0, %1, %0;")                                            \
    X(div_u32, int, "r", "div.u32 %0, %1, %0;")                                                  \
    X(div_s32, int, "r", "div.s32 %0, %1, %0;")                                                  \
    X(div_u32_same_divisor, int, "r", "div.u32 %0, %0, %1;")                                     \
    X(div_s64_small, long long, "l", "div.s64 %0, %1, %0;")                                      \
    X(div_s64_large, long long, "l", "or.b64 %0, %0, 0x7000000000; div.s64 %0, %0, %1;")         \
    X(int_to_float, int, "r", "cvt.rn.f32.s32 %0, %0;")                                          \
    X(float_to_int, int, "r", "cvt.rzi.s32.f32 %0, %0;")                                         \
    X(to_double_and_back, float, "f", "{.reg .f64 d; cvt.f64.f32 d, %0; add.f64 d, d, d; cvt.rn.f32.f64 %0, d;}") \
    X(to_half_and_back, float, "f", "{.reg .f16 h; cvt.rn.f16.f32 h, %0; cvt.f32.f16 %0, h;}")   \
    X(shuffle, int, "r", "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;")                               \
    X(ballot, int, "r", "{.reg .pred p; setp.lt.s32 p, %0, %1; vote.sync.ballot.b32 %0, p, -1;}") \
    X(redux, int, "r", "add.s32 %0, %0, %1; redux.sync.add.s32 %0, %0, -1;")

#define AS_KERNEL(name, T, c, text)                                                   \
    template <int CHAINS> __global__ void run_##name(T *data, int trips) {            \
        T x[CHAINS], a = data[threadIdx.x] + 7, b = data[threadIdx.x + 1] + 3;        \
        for (int k = 0; k < CHAINS; k++) x[k] = data[threadIdx.x + k] + 2;            \
        _Pragma("unroll 1") for (int i = 0; i < trips; i++)                           \
            _Pragma("unroll") for (int k = 0; k < 64; k++)                            \
                asm volatile(text : "+" c(x[k % CHAINS]) : c(a), c(b));               \
        for (int k = 0; k < CHAINS; k++)                                              \
            if (trips < 0) data[k] = x[k];                                            \
    }
INSTRUCTIONS(AS_KERNEL)

enum Product { HALF, TF32, INT8, DOUBLE };

template <int KIND, int CHAINS> __global__ void run_mma(int *data, int trips) {
    int a = data[threadIdx.x] + scramble(threadIdx.x) % 0x3c003c00, d[CHAINS][4] = {};
    double wide[CHAINS][2] = {};
#define MMA(text)                                                              \
    asm volatile("mma.sync.aligned." text " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};" \
                 : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]) : "r"(a))
#pragma unroll 1
    for (int i = 0; i < trips; i++)
#pragma unroll
        for (int k = 0; k < 64; k++) {
            int *c = d[k % CHAINS];
            if (KIND == HALF) MMA("m16n8k16.row.col.f32.f16.f16.f32");
            if (KIND == TF32) MMA("m16n8k8.row.col.f32.tf32.tf32.f32");
            if (KIND == INT8) MMA("m16n8k32.row.col.s32.s8.s8.s32");
            if (KIND == DOUBLE)
                asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};"
                             : "+d"(wide[k % CHAINS][0]), "+d"(wide[k % CHAINS][1]) : "d"(double(a)));
        }
    for (int k = 0; k < CHAINS; k++)
        if (trips < 0) data[k] = d[k][0] + wide[k][0];
}

template <typename T>
static void measure_instruction(const char *name, void (*one)(T *, int), void (*four)(T *, int)) {
    auto alone = [&](int trips) { one<<<1, 32>>>((T *)memory, trips); };
    auto crowd = [&](int trips) { four<<<sms, 1024>>>((T *)memory, trips); };
    REPORT(trip_cycles(200, alone) / 64, "cycles", "latency.%s", name);
    REPORT(trip_cycles(100, crowd) / 64 / 32, "SM cycles/warp", "rate.%s", name);
}

__global__ void run_loop(float *data, int trips) {
    float x = data[threadIdx.x];
#pragma unroll 1
    for (int i = 0; i < trips; i++) x = x * x + 1;
    if (trips < 0) *data = x;
}

static void measure_instructions() {
#define AS_CALL(name, ...) measure_instruction(#name, run_##name<1>, run_##name<4>);
    INSTRUCTIONS(AS_CALL)
    measure_instruction("mma_m16n8k16_f16", run_mma<HALF, 1>, run_mma<HALF, 4>);
    measure_instruction("mma_m16n8k8_tf32", run_mma<TF32, 1>, run_mma<TF32, 4>);
    measure_instruction("mma_m16n8k32_s8", run_mma<INT8, 1>, run_mma<INT8, 4>);
    measure_instruction("mma_m8n8k4_f64", run_mma<DOUBLE, 1>, run_mma<DOUBLE, 4>);
    REPORT(trip_cycles(20000, [](int n) { run_loop<<<1, 32>>>((float *)memory, n); }), "cycles",
           "latency.loop");
    REPORT(trip_cycles(20000, [](int n) { run_loop<<<sms, 1024>>>((float *)memory, n); }) / 32,
           "SM cycles/warp", "rate.loop");
}

__global__ void run_barrier(int trips) {
#pragma unroll 16
    for (int i = 0; i < trips; i++) __syncthreads();
}

static void measure_barriers() {
    for (int threads : {32, 128, 256, 512, 1024}) {
        int blocks = std::min(2048 / threads, 32);
        REPORT(trip_cycles(4096, [&](int n) { run_barrier<<<1, threads>>>(n); }), "cycles",
               "latency.barrier.%d", threads);
        REPORT(trip_cycles(4096, [&](int n) { run_barrier<<<sms * blocks, threads>>>(n); }) /
                   (blocks * threads / 32), "SM cycles/warp", "rate.barrier.%d", threads);
    }
}

enum SharedAccess { LOAD_4, LOAD_8, LOAD_16, STORE_4, STORE_16, MATRIX, ADD_INT, COUNT, ADD_FLOAT, ADD_OWN_FLOAT, CHASE };

// Lanes are `stride` bytes apart, in runs of `together` that share an address.
template <int ACCESS> __global__ void run_shared(int *data, int stride, int together, int trips) {
    __shared__ __align__(16) char bytes[32768];
    for (int i = threadIdx.x; i < 8192; i += blockDim.x) ((int *)bytes)[i] = 0;
    __syncthreads();
    char *own = bytes + threadIdx.x % 32 / together * stride + threadIdx.x / 32 % 4 * 4096;
    if (ACCESS == ADD_OWN_FLOAT) own = bytes + threadIdx.x * 4;
    unsigned at = __cvta_generic_to_shared(own);
    int a = data[threadIdx.x], b = 0, c = 0, d = 0, sum = 0;
#pragma unroll 16
    for (int i = 0; i < trips; i++) {
        if (ACCESS == LOAD_4) asm volatile("ld.volatile.shared.b32 %0, [%1];" : "=r"(a) : "r"(at));
        if (ACCESS == LOAD_8) asm volatile("ld.volatile.shared.v2.b32 {%0,%1}, [%2];" : "=r"(a), "=r"(b) : "r"(at));
        if (ACCESS == LOAD_16) asm volatile("ld.volatile.shared.v4.b32 {%0,%1,%2,%3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(at));
        if (ACCESS == STORE_4) asm volatile("st.volatile.shared.b32 [%0], %1;" ::"r"(at), "r"(a));
        if (ACCESS == STORE_16) asm volatile("st.volatile.shared.v4.b32 [%0], {%1,%1,%1,%1};" ::"r"(at), "r"(a));
        if (ACCESS == MATRIX) asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(at + a));
        if (ACCESS == ADD_INT) atomicAdd((int *)own, a);
        if (ACCESS == COUNT) atomicAdd((int *)own, 1);
        if (ACCESS == ADD_FLOAT || ACCESS == ADD_OWN_FLOAT) atomicAdd((float *)own, 1.0f);
        if (ACCESS == CHASE) asm volatile("ld.volatile.shared.b32 %0, [%1];" : "=r"(a) : "r"(at + a));
        sum += a ^ b ^ c ^ d;
    }
    if (trips < 0 || sum == 12345) *data = sum + *own;
}

template <int ACCESS> static void measure_shared(const char *name, int stride, int together = 1) {
    int trips = ACCESS == ADD_FLOAT ? 64 : 1024;
    auto crowd = [&](int n) { run_shared<ACCESS><<<sms, 1024>>>((int *)memory, stride, together, n); };
    REPORT(trip_cycles(trips, crowd) / 32, "SM cycles/warp", "shared.%s.stride_%d.together_%d", name, stride, together);
}

static void measure_shared_memory() {
    for (int stride : {4, 8, 128}) measure_shared<LOAD_4>("load_4", stride);
    for (int together : {1, 2, 16, 32}) measure_shared<LOAD_8>("load_8", 8, together);
    for (int together : {1, 2, 4, 16, 32}) measure_shared<LOAD_16>("load_16", 16, together);
    for (int stride : {4, 128}) measure_shared<STORE_4>("store_4", stride);
    measure_shared<STORE_16>("store_16", 16);
    for (int stride : {16, 128}) measure_shared<MATRIX>("ldmatrix_x4", stride);
    for (int together : {1, 4, 32}) {
        measure_shared<ADD_INT>("add_int", 4, together);
        measure_shared<COUNT>("count", 4, together);
        measure_shared<ADD_FLOAT>("add_float", 4, together);
    }
    measure_shared<COUNT>("count", 128);
    measure_shared<ADD_OWN_FLOAT>("add_own_float", 4);
    REPORT(trip_cycles(4096, [](int n) { run_shared<CHASE><<<1, 32>>>((int *)memory, 4, 1, n); }), "cycles", "latency.shared");
    REPORT(trip_cycles(4096, [](int n) { run_shared<ADD_FLOAT><<<1, 32>>>((int *)memory, 4, 1, n); }), "cycles", "latency.shared_add_float");
}

// flags: -O3
// One kernel plus one construct that never runs, after its loop and inside it. Prints CPU time over
// that of the kernel without it, best of 15 interleaved rounds.
// On Heddle: HEDDLE_THREADS=1 HEDDLE_SPECIALIZE=always.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <ctime>

struct Node {
    __device__ virtual float value(float x) const { return x; }
};
struct Scaled : Node {
    const Node *inner;
    __device__ float value(float x) const override { return 2 * inner->value(x) + 1; }
};
__device__ const Node *root;
__device__ int lock, table[64];
__global__ void plant() { root = new Scaled; }

__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

#define CONSTRUCTS(X) X(nothing) X(store) X(retry) X(probe) X(spin_lock) X(recursion) X(virtual_call) \
    X(print) X(assertion) X(trap) X(allocation) X(shuffle)
#define AS_NAME(name) name,
enum Construct { CONSTRUCTS(AS_NAME) };

template <Construct C> __device__ void construct(float *o, int i, float &y) {
    if (C == store) o[0] = y;
    if (C == retry)
        for (int *p = (int *)o, old = *p, seen = ~old; old != seen;)
            seen = old, old = atomicCAS(p, seen, __float_as_int(fmaxf(y, __int_as_float(seen))));
    if (C == probe)
        for (int at = i; atomicCAS(&table[at % 64], 0, i + 1) != 0;) at++;
    if (C == spin_lock) {
        while (atomicCAS(&lock, 0, 1) != 0) {}
        *(volatile float *)o += y;
        __threadfence();
        atomicExch(&lock, 0);
    }
    if (C == recursion) y += fib(i);
    if (C == virtual_call) y = root->value(y);
    if (C == print) printf("%d\n", i);
    if (C == assertion) assert(i < 0);
    if (C == trap) __trap();
    if (C == allocation) y += malloc(i) != nullptr;
    if (C == shuffle) y = __shfl_sync(__activemask(), y, 0);
}

template <Construct C, bool IS_INSIDE> __global__ void k(const float *a, float *o, int n, int trips) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float x = a[i], y = 0;
    for (int j = 0; j < trips; j++) {
        y = y * x + a[j];
        if (IS_INSIDE && y < 0) construct<C>(o, i, y);
    }
    if (!IS_INSIDE && x < 0) construct<C>(o, i, y);
    o[i] = y;
}

int main() {
#define AS_CASE(name) {#name, {k<name, false>, k<name, true>}},
    struct { const char *name; decltype(&k<nothing, false>) kernels[2]; double best[2]; } cases[] = {
        CONSTRUCTS(AS_CASE)};
    const int n = 1 << 20;
    float *a, *o;
    cudaMalloc(&a, n * 4); cudaMalloc(&o, n * 4);
    cudaMemset(a, 0x3e, n * 4); cudaMemset(o, 0, n * 4);
    for (int round = 0; round < 15; round++)
        for (auto &c : cases)
            for (int place = 0; place < 2; place++) {
                k<nothing, false><<<n / 256, 256>>>(a, o, n, 16); // each starts from the same caches
                cudaDeviceSynchronize();
                clock_t start = clock();
                c.kernels[place]<<<n / 256, 256>>>(a, o, n, 16);
                cudaDeviceSynchronize();
                double time = clock() - start + 1;
                if (!round || time < c.best[place]) c.best[place] = time;
            }
    for (int place = 0; place < 2; place++) {
        printf("%s: %.0f us;", place ? "inside" : "after", cases[0].best[place]);
        for (auto &c : cases) printf(" %s %.2f;", c.name, c.best[place] / cases[0].best[place]);
        puts("");
    }
}

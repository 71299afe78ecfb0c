// Device variables and constants that nvcc takes, and Clang by itself does not.
// flags: -w --expt-relaxed-constexpr
// once
#include <complex>
#include <cstdio>
#include <cuda_fp16.h>
#include <string_view>

__device__ int constructed;
struct Counted {
    int n;
    __device__ Counted() : n(1) { constructed++; }
    __device__ ~Counted() { constructed++; }
};
struct Empty {
    float x;
    __host__ __device__ Empty() {}
    __host__ __device__ ~Empty() {}
};
template <class T> struct Preset {
    T value = 1;
};

__device__ std::pair<int, int> pair;
__constant__ std::complex<float> roots[2];

const float RADIUS = 1.5f;
const int WIDTH = 2 * RADIUS;
template <int N> struct Number {
    static const int value = N;
};

struct Holder {
    __device__ int &slot()
    {
        __shared__ Counted in_member;
        return in_member.n;
    }
};

template <class T> __global__ void shared_objects()
{
    __shared__ Preset<T> one, *pointer, many[2][3];
    __shared__ struct {
        Counted inner;
    } unnamed;
    static __shared__ Counted aligned __attribute__((aligned(64)));
    static Empty once;
    decltype(many) own_copy;
    if (threadIdx.x == 1) {
        pointer = &one;
        one.value = 5;
        unnamed.inner.n = 6;
        Holder().slot() = 7;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        printf("shared %d %d %d %d, %d %d, %d constructed, %g\n", (int)pointer->value, unnamed.inner.n,
               Holder().slot(), (int)own_copy[1][2].value, __isShared(many), (int)((size_t)&aligned % 64),
               constructed, once.x);
}

int host_limit;
constexpr int limited(int x) { return x > 5 ? host_limit : x; }

__global__ void real_constants()
{
    const double scale = 2.5;
    __shared__ int row[WIDTH];
    float local[(int)(scale * 2)];
    constexpr float diameter = RADIUS * 2;
    constexpr float lowest = -1 / 0.0f;
    constexpr int mask = -1 << 2;
    auto scaled = [](int x) { return x * scale; };
    printf("constants %d %d %d %g %g\n", (int)(sizeof row / sizeof *row), (int)(sizeof local / sizeof *local),
           Number<WIDTH>::value, diameter, scaled(2));
    printf("beyond C++ %g %d, %d\n", lowest, mask, limited(threadIdx.x + 2));
}

struct Wrapped {
    int value;
};

__global__ void library(const char *text)
{
    std::string_view view = text;
    printf("library %d %g %d %d %d\n", pair.second, roots[1].real(), (int)view.size(), view == "heddle",
           (int)view.find('l'));
    printf("structures %d %d %llx\n", Wrapped{4}, 5, make_uint2(1, 2));
}

int main()
{
    char *text;
    cudaMalloc(&text, 7);
    cudaMemcpy(text, "heddle", 7, cudaMemcpyHostToDevice);
    shared_objects<short><<<1, 2>>>();
    real_constants<<<1, 1>>>();
    library<<<1, 1>>>(text);
    return cudaDeviceSynchronize();
}

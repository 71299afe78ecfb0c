// The two sides see different lambdas and local classes, and must agree on each kernel's name.
// flags: --extended-lambda -w
// once
#include <cstdio>

template <class F> __global__ void show(F f) { printf("%d\n", f()); }
template <class F> struct Wrapped {
    F f;
    __device__ int operator()() const { return 100 + f(); }
};
template <class F> void launch(F f)
{
    show<<<1, 1>>>(f);
    cudaDeviceSynchronize();
}

#ifdef __CUDA_ARCH__
#define ON_HOST(...)
#else
#define ON_HOST(...) [&] { __VA_ARGS__; }()
#endif
#define TWICE(a, b)                            \
    launch([] __device__() { return a; });     \
    ON_HOST(printf("between\n"));              \
    launch([] __device__() { return b; })

template <int N> void in_template()
{
    ON_HOST(printf("template\n"));
    auto inner = [] __device__() { return N; };
    launch(Wrapped<decltype(inner)>{inner});
}

template <int... N> void in_expansion() { (launch([] __device__() { return N; }), ...); }

int main()
{
    ON_HOST(printf("start\n"));
#ifndef __CUDA_ARCH__
    auto hidden = [] __device__() { return -1; };
#endif
    launch([] __device__() { return 1; });
    TWICE(2, 3);
    [] {
        ON_HOST(printf("nested\n"));
        launch([] __device__() { return 4; });
    }();
#ifdef __CUDA_ARCH__
    launch([] __device__() { return 5; });
#else
    ON_HOST(printf("either\n"));
    launch([] __device__() { return -5; });
#endif
    in_template<6>();
    in_template<7>();
#ifndef __CUDA_ARCH__
    {
        struct Op { __device__ int operator()() const { return -8; } };
        Op unused;
    }
#endif
    {
        struct Op { __device__ int operator()() const { return 8; } };
        launch(Op());
    }
    {
        struct Op { __device__ int operator()() const { return 9; } };
        launch(Op());
    }
    in_expansion<10, 11>();
    return cudaGetLastError();
}

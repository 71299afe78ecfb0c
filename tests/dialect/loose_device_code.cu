// What nvcc's own parser takes in device code, and device functions that host code only names.
// flags: -w
// once
#include <cstdio>
#include <cuda_fp16.h>

using Sum = decltype(atomicAdd((double *)nullptr, 1.0));
template <class T> size_t result_size(T x) { return sizeof(hsin(x)); }

template <class T> struct Outer {
    template <class U> struct Inner {
        typedef U type;
    };
};

struct Counting {
    __device__ int operator[](int i) const { return 10 * i; }
};
template <class Iterator> __global__ void second(Iterator __restrict__ from) { printf("%d\n", from[1]); }

template <class T> class Secret;
template <class T> __global__ void tell(Secret<T> secret);
template <class T> class Secret {
    T value = 7;
    friend void tell<T>(Secret<T> secret);
};
template <class T> __global__ void tell(Secret<T> secret)
{
    typename Outer<T>::Inner<int>::type value = secret.value;
    printf("%d\n", value);
}

__device__ int first_of(const int2 *pair) { return pair->x; }

__global__ void habits(__device__ int *absent, const __constant__ int *also_absent)
{
    char *text = '\0';
    bool flag = false;
    flag++;
    printf("%d %d %d %d\n", absent == false, also_absent != '\0', flag + !text, first_of(&make_int2(3, 4)));
}

int main()
{
    decltype(__shfl_sync(0, short(), 0)) lane = 0;
    printf("%zu %zu %zu %zu\n", sizeof(Sum), sizeof lane, sizeof(__ldg((const char *)nullptr)), result_size(__half()));
    fflush(stdout);
    second<<<1, 1>>>(Counting());
    tell<<<1, 1>>>(Secret<char>());
    habits<<<1, 1>>>(nullptr, nullptr);
    return cudaDeviceSynchronize();
}

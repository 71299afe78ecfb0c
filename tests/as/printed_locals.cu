// A thread's arrays are interleaved with its neighbours', and printf and recursion fit in with that.
// unordered
#include <cstdio>

__device__ __noinline__ long long triangle(long long n)
{
    return n ? triangle(n - 1) * 1000 + n : 0;
}

template <class T> __global__ void show(int count)
{
    T own[16];
    for (int i = 0; i < count; i++)
        own[i] = (T)(threadIdx.x + i);
    if (threadIdx.x % 37 == 5)
        printf("%d %s %.2f %lld %c\n", (int)own[threadIdx.x % count], "of", own[count - 1] / 4.0,
               triangle(count / 2), 'a' + (int)own[count / 9] % 26);
}

int main()
{
    show<char><<<1, 64>>>(10);
    show<float><<<1, 64>>>(11);
    show<double><<<1, 64>>>(12);
    cudaDeviceSynchronize();
}

// A long double has the host's size and alignment in device code, and the precision of a double.
// flags: -w
// once
#include <cmath>
#include <cstddef>

#include "expect.h"

struct Record {
    char tag;
    long double wide;
    int after;
};
__device__ Record table[2] = {{1, 2.5L, 3}, {4, -0.75L, 6}};
__device__ long double zero, half = 0.5, some[20] = {1, 0, 2};

__device__ __noinline__ long double scaled(long double x, int n)
{
    return n > 0 ? x * n + 0.5L : -x;
}

__global__ void check(Record passed, size_t record_size, size_t max_align, int one)
{
    EXPECT(sizeof(Record) == record_size && alignof(std::max_align_t) == max_align);
    EXPECT(passed.tag == 7 && passed.after == 9 && table[one].after == 6);
    EXPECT(scaled(table[one].wide, 4 * one) == -2.5 && (int)scaled(table[0].wide, one) == 3);
#ifdef __clang__ // nvcc has these only for the host
    EXPECT((float)__builtin_fabsl(scaled(one, 0)) == 1 && !__builtin_isnan(table[one].wide));
#endif
    __shared__ long double staged[2];
    staged[one] = zero + half + some[2 * one];
    EXPECT(staged[1] == 2.5);
    long double sum = one;
    sum += 1e-17;
    EXPECT(sum == 1);
}

int main()
{
    check<<<1, 1>>>(Record{7, 8, 9}, sizeof(Record), alignof(std::max_align_t), 1);
    report("long double");
}

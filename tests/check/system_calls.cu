// Reads a file into one part of a pinned buffer while the device uses the other, on the same page.
// expect: stream-race
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

__global__ void count(const char *bytes, int *sum) { atomicAdd(sum, bytes[threadIdx.x]); }

int main()
{
    const int part = 100;
    char *pinned;
    int *sum, ends[2];
    cudaMallocHost(&pinned, 2 * part);
    cudaMallocManaged(&sum, sizeof *sum);
    *sum = 0;
    for (int i = 0; i < part; i++)
        pinned[i] = 1;
    count<<<1, part>>>(pinned, sum);
    if (pipe(ends) != 0 || write(ends[1], pinned, part) != part)
        abort();
#ifdef FIXED
    ssize_t got = read(ends[0], pinned + part, part);
#else
    ssize_t got = read(ends[0], pinned, part); // <-- here
#endif
    cudaDeviceSynchronize();
    if (got != part)
        abort();
    cudaFreeHost(pinned);
    cudaFree(sum);
}

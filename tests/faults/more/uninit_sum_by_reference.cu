// expect: uninitialized
// A helper adds to a member that nobody set to zero.
#include "support.h"

struct Mean {
    int count, sum;
    __device__ void add(int value)
    {
        count++;
        sum += value; // <-- here
    }
};

__device__ void add_four(Mean &mean, const int *values)
{
    mean.add(values[0]);
    for (int i = 1; i < 4; i++)
        mean.add(values[i]);
}

__global__ void average(int *cells)
{
    Mean mean;
    mean.count = 0;
    IF_FIXED(mean.sum = 0, );
    add_four(mean, cells + 4 * threadIdx.x);
    cells[4 * threadIdx.x] = mean.sum / mean.count;
}

int main()
{
    Buffer<int> cells(512);
    average<<<1, 128>>>(cells);
    finish();
}

// expect: race
// A thread clears the word that its own cp.async has yet to read.
#include <cuda_pipeline.h>

#include "support.h"

__global__ void take(int *queue)
{
    __shared__ int tile[128];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &queue[t], sizeof(int)); // <-- here
    __pipeline_commit();
    IF_FIXED(__pipeline_wait_prior(0), );
    queue[t] = -1; // <-- here
    __pipeline_wait_prior(0);
    queue[128 + t] = tile[t];
}

int main()
{
    Buffer<int> cells(256);
    take<<<1, 128>>>(cells);
    finish();
}

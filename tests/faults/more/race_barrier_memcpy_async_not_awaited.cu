// expect: race
// The block meets at __syncthreads(), and not at the cuda::barrier that the copy completes on.
#include <cuda/barrier>

#include "support.h"

__global__ void reverse(int *cells)
{
    __shared__ __align__(16) int tile[128];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> loaded;
    int t = threadIdx.x;
    if (t == 0)
        init(&loaded, blockDim.x);
    __syncthreads();
    cuda::memcpy_async(&tile[t], &cells[128 + t], cuda::aligned_size_t<4>(4), loaded); // <-- here
    IF_FIXED(loaded.arrive_and_wait(), __syncthreads());
    cells[t] = tile[127 - t]; // <-- here
}

int main()
{
    Buffer<int> cells(256);
    reverse<<<1, 128>>>(cells);
    finish();
}

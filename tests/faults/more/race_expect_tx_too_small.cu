// expect: race
// The mbarrier expects only the first of two copies, so its phase may end before the second.
// flags: -arch=sm_90
#include "async.h"

__global__ void add(int *cells)
{
    __shared__ __align__(16) int a[128], b[128];
    __shared__ uint64_t loaded;
    int t = threadIdx.x;
    if (t == 0) {
        init(&loaded, 1);
        expect(&loaded, sizeof a IF_FIXED(+sizeof b, ));
        bulk_load(a, cells + 128, sizeof a, &loaded);
        bulk_load(b, cells + 256, sizeof b, &loaded); // <-- here
    }
    __syncthreads();
    wait(&loaded, 0);
    cells[t] = a[t] + b[t]; // <-- here
}

int main()
{
    Buffer<int> cells(384);
    add<<<1, 128>>>(cells);
    finish();
}

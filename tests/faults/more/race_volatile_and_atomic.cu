// expect: race
// A volatile store clears a counter while another warp adds to it.
#include "support.h"

__global__ void count(int *counter) {
    if (threadIdx.x == 0) *(volatile int *)counter = 0;  // <-- here
    IF_FIXED(__syncthreads(), );
    if (threadIdx.x >= 32) atomicAdd(counter, 1);  // <-- here
}

int main() {
    Buffer<int> counter(1);
    count<<<1, 64>>>(counter);
    finish();
}

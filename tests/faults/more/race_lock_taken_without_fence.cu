// expect: race
// The first block fences only for itself after taking a lock that another block takes too.
#include "support.h"

__global__ void add(int *lock, volatile int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {}  // <-- here
    if (blockIdx.x == 0) IF_FIXED(__threadfence(), __threadfence_block());
    else __threadfence();
    *total += 1;  // <-- here
    __threadfence();
    atomicExch(lock, 0);
}

int main() {
    Buffer<int> lock(1), total(1);
    add<<<2, 1>>>(lock, total);
    finish();
}

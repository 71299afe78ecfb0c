// expect: race
// Threads shift a row of a surface in place.
#include "support.h"

__global__ void shift(cudaSurfaceObject_t row) {
    float next = surf2Dread<float>(row, 4 * (threadIdx.x + 1), 0, cudaBoundaryModeZero);  // <-- here
    IF_FIXED(__syncthreads(), );
    surf2Dwrite(next + 1, row, 4 * threadIdx.x, 0);  // <-- here
}

int main() {
    shift<<<1, 64>>>(new_surface(64, 1));
    finish();
}

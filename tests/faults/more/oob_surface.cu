// expect: out-of-bounds
// The block has more rows than the surface.
#include "support.h"

__global__ void clear(cudaSurfaceObject_t image) {
    surf2Dwrite(0.0f, image, 4 * threadIdx.x, threadIdx.y);  // <-- here
}

int main() {
    clear<<<1, dim3(16, IF_FIXED(3, 4))>>>(new_surface(16, 3));
    finish();
}

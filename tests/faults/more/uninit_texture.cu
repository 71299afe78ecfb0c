// expect: uninitialized
// A texture covers an allocation of which only half has been filled.
#include "support.h"

__global__ void scale(cudaTextureObject_t in, float *out) {
    out[threadIdx.x] = 2 * tex1Dfetch<float>(in, threadIdx.x);  // <-- here
}

int main() {
    Buffer<float> in(64, false), out(96);
    CHECK(cudaMemset(in, 0, IF_FIXED(64, 32) * sizeof(float)));
    scale<<<1, 96>>>(texture_of(in, 64), out);
    finish();
}

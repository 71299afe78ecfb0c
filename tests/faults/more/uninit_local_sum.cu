// expect: uninitialized
// Nobody sets the sum to zero.
#include "support.h"

__global__ void total(const float *in, float *out, int count) {
    float sum;
    IF_FIXED(sum = 0, );
    for (int i = 0; i < count; i++) sum += in[i];  // <-- here
    out[threadIdx.x] = sum;  // <-- here
}

int main() {
    Buffer<float> in(8), out(32);
    total<<<1, 32>>>(in, out, 8);
    finish();
}

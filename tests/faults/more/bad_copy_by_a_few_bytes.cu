// expect: bad-copy
// A copy from the middle of a host array ends one element late, in bytes that malloc had spare.
#include "support.h"

int main() {
    Buffer<int> tail(8);
    int *host = (int *)calloc(5001, sizeof(int));
    CHECK(cudaMemcpy(tail, host + IF_FIXED(4993, 4994), 8 * sizeof(int), cudaMemcpyHostToDevice));  // <-- here
    free(host);
}

// expect: bad-copy
// A copy passes the end of a global array, into the variable after it.
#include "support.h"

float results[100], spare[100];

int main()
{
    Buffer<float> values(101);
    cudaMemcpy(results, values, IF_FIXED(100, 101) * sizeof(float), cudaMemcpyDeviceToHost); // <-- here
    return spare[0] != 0;
}

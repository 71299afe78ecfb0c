// expect: leak
// A static object frees its array after CUDA has shut down, which is no leak. Another array is one.
#include "support.h"

static struct Cache {
    void *bytes;
    ~Cache()
    {
        cudaFree(bytes);
    }
} cache;

int main()
{
    void *scratch;
    CHECK(cudaMalloc(&scratch, 64)); // <-- here
    CHECK(cudaMalloc(&cache.bytes, 64));
    IF_FIXED(CHECK(cudaFree(scratch)), );
}

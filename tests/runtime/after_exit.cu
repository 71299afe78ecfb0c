// CUDA shuts down before the destructors of the objects that were made before its first call.
// flags: -lcuda
// once
#include <cuda.h>

#include "report.h"

__global__ void idle() {}

struct Witness {
    const char *made;
    ~Witness()
    {
        void *memory;
        int device;
        CUcontext context;
        cudaError_t allocated = cudaMalloc(&memory, 4), asked = cudaGetDevice(&device);
        idle<<<1, 1>>>();
        cudaError_t launched = cudaGetLastError(), waited = cudaDeviceSynchronize();
        printf("made %s: %d %d %d %d %d\n", made, allocated, asked, launched, waited, cuCtxGetCurrent(&context));
    }
};

Witness global{"before main"};

int main()
{
    int devices;
    static Witness first{"before any call"};
    MUST(cudaGetDeviceCount(&devices));
    static Witness second{"before the context"};
    MUST(cudaFree(nullptr));
    static Witness third{"after the context"};
}

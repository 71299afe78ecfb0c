// expect: stream-race
// A copy refills an array while a kernel in another stream may still be reading it.
#include "support.h"

__global__ void fetch(cudaSurfaceObject_t image, float *out)
{
    out[threadIdx.x] = surf2Dread<float>(image, threadIdx.x * sizeof(float), 0); // <-- here
}

int main()
{
    Buffer<float> frame(32), out(32);
    cudaSurfaceObject_t image = new_surface(32, 1);
    cudaResourceDesc resource;
    CHECK(cudaGetSurfaceObjectResourceDesc(&resource, image));
    cudaStream_t work, copies;
    CHECK(cudaStreamCreate(&work));
    CHECK(cudaStreamCreate(&copies));
    fetch<<<1, 32, 0, work>>>(image, out);
    CHECK(cudaMemcpy2DToArrayAsync(resource.res.array.array, 0, 0, frame, 128, 128, 1, // <-- here
                                   cudaMemcpyDeviceToDevice, IF_FIXED(work, copies)));
    finish();
}

// expect: uninitialized
// The width of a copy to an array is given in elements, so most of each row is never filled.
#include "support.h"

__global__ void brighten(cudaSurfaceObject_t image)
{
    int x = threadIdx.x * sizeof(float), y = threadIdx.y;
    surf2Dwrite(2 * surf2Dread<float>(image, x, y), image, x, y); // <-- here
}

int main()
{
    static float texels[16][16];
    cudaSurfaceObject_t image = new_surface(16, 16, false);
    cudaResourceDesc resource;
    CHECK(cudaGetSurfaceObjectResourceDesc(&resource, image));
    CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, sizeof texels[0],
                              IF_FIXED(sizeof texels[0], 16), 16, cudaMemcpyHostToDevice));
    brighten<<<1, dim3(16, 16)>>>(image);
    finish();
}

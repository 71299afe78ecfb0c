// expect: uninitialized
// Only the finest level of a mipmap is filled, and a coarser one is read.
#include "support.h"

__global__ void shade(cudaTextureObject_t texture, float *out)
{
    out[threadIdx.x] = 2 * tex2DLod<float>(texture, threadIdx.x / 32.0f, 0.5f, 1); // <-- here
}

int main()
{
    static float texels[16 * 16];
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {16, 16, 0}, 2));
    for (int level = 0; level < IF_FIXED(2, 1); level++) {
        cudaArray_t array;
        size_t side = 16 >> level, row = side * sizeof(float);
        CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
        CHECK(cudaMemcpy2DToArray(array, 0, 0, texels, row, row, side, cudaMemcpyHostToDevice));
    }
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    sampling.maxMipmapLevelClamp = 1;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    Buffer<float> out(32);
    shade<<<1, 32>>>(texture, out);
    finish();
}

// expect: use-after-free
// A texture outlives its mipmapped array.
#include "support.h"

__global__ void shade(cudaTextureObject_t texture, float *out)
{
    out[threadIdx.x] = tex2DLod<float>(texture, threadIdx.x / 32.0f, 0.5f, 1); // <-- here
}

int main()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {16, 16, 0}, 2));
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    sampling.maxMipmapLevelClamp = 1;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    Buffer<float> out(32);
    IF_FIXED(, CHECK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap)));
    shade<<<1, 32>>>(texture, out);
    finish();
}

// Anisotropic filtering. The expected values are an H200's, to three places.
// once
#include <cmath>

#include "report.h"

enum { SIDE = 256, LEVELS = 9 };

__global__ void look(cudaTextureObject_t texture, float *seen, float x, float length, float width)
{
    *seen = tex2DGrad<float>(texture, x / SIDE, 0.5f, make_float2(length / SIDE, 0), make_float2(0, width / SIDE));
}

template <class Texel> static cudaTextureObject_t make_texture(unsigned anisotropy, Texel texel)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    MUST(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(SIDE, SIDE, 0), LEVELS));
    for (int level = 0; level < LEVELS; level++) {
        int side = SIDE >> level;
        std::vector<float> texels(side * side);
        for (int i = 0; i < side * side; i++)
            texels[i] = texel(level, i % side);
        cudaArray_t array;
        MUST(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
        MUST(cudaMemcpy2DToArray(array, 0, 0, texels.data(), side * 4, side * 4, side, cudaMemcpyHostToDevice));
    }
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    sampling.filterMode = sampling.mipmapFilterMode = cudaFilterModeLinear;
    sampling.maxMipmapLevelClamp = LEVELS - 1;
    sampling.maxAnisotropy = anisotropy;
    cudaTextureObject_t texture;
    MUST(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

static int wrong;

static void expect(cudaTextureObject_t texture, float x, float length, float width, float want, float within = 0.01f)
{
    static float *seen = device_zeros<float>(1);
    look<<<1, 1>>>(texture, seen, x, length, width);
    float got = to_host(seen, 1)[0];
    if (!(std::fabs(got - want) <= within))
        wrong++, printf("%g by %g at %g: %g, not %g\n", length, width, x, got, want);
}

int main()
{
    // Each level holds its own number.
    const float ratios[] = {1, 1.5, 2, 3, 4, 6, 8, 16, 32};
    const struct {
        unsigned anisotropy;
        float width, levels[9];
    } details[] = {
        {1, 1, {0, 0.586, 1, 1.586, 2, 2.586, 3, 4, 5}},
        {4, 1, {0, 0, 0, 0, 0, 0.656, 1, 2, 3}},
        {4, 2, {1, 1, 1, 1, 1, 1.656, 2, 3, 4}},
        {16, 1, {0, 0, 0, 0, 0, 0, 0, 0, 1}},
        {16, 2, {1, 1, 1, 1, 1, 1, 1, 1, 2}},
    };
    for (const auto &row : details) {
        cudaTextureObject_t texture = make_texture(row.anisotropy, [](int level, int) { return level; });
        for (int i = 0; i < 9; i++)
            expect(texture, 128, row.width * ratios[i], row.width, row.levels[i], 0.1f);
    }

    // One column is lit, and the lookup moves away from it by half a texel at a time.
    const struct {
        float length, values[10];
    } shapes[] = {
        {2, {0.5, 0.5, 0.25}},
        {3, {0.334, 0.334, 0.25, 0.166, 0.082}},
        {4, {0.25, 0.25, 0.25, 0.25, 0.125}},
        {8, {0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.062}},
    };
    cudaTextureObject_t column = make_texture(16, [](int level, int x) { return level == 0 && x == 128; });
    for (const auto &row : shapes)
        for (int i = 0; i < 10; i++)
            expect(column, 128.5f + 0.5f * i, row.length, 1, row.values[i]);
    VALUE(wrong);
}

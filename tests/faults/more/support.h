// What the programs in this folder share.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#ifdef FIXED
#define IF_FIXED(fixed, faulty) fixed
#else
#define IF_FIXED(fixed, faulty) faulty
#endif

#define CHECK(call) check((call), #call)
static void check(cudaError_t status, const char *what)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
    exit(2);
}

// A device array that frees itself. It is cleared unless asked otherwise.
template <typename T> struct Buffer {
    T *data;
    explicit Buffer(size_t count, bool cleared = true)
    {
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        if (cleared)
            CHECK(cudaMemset(data, 0, count * sizeof(T)));
    }
    ~Buffer()
    {
        CHECK(cudaFree(data));
    }
    operator T *() const
    {
        return data;
    }
    T at(size_t index) const
    {
        T value;
        CHECK(cudaMemcpy(&value, data + index, sizeof(T), cudaMemcpyDeviceToHost));
        return value;
    }
};

// Over linear memory.
static cudaTextureObject_t texture_of(float *data, size_t count)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {data, cudaCreateChannelDesc<float>(), count * sizeof(float)};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

// Of floats, over an array of its own. It is cleared unless asked otherwise.
static cudaSurfaceObject_t new_surface(size_t width, size_t height, bool cleared = true)
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    CHECK(cudaMallocArray(&resource.res.array.array, &format, width, height,
                          cudaArraySurfaceLoadStore));
    size_t row = width * sizeof(float);
    if (cleared)
        CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, Buffer<float>(width * height),
                                  row, row, height, cudaMemcpyDeviceToDevice));
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    return surface;
}

static void finish()
{
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

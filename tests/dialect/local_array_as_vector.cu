// nvcc aligns a local array that is read as a vector, even through a choice of pointers and a call.
// once
#include <cstdio>

template <class Vector> __device__ __forceinline__ void copy(void *to, const void *from) { *(Vector *)to = *(const Vector *)from; }

template <class Vector> __global__ void pad(float *rows, int used, int index)
{
    const int WIDTH = sizeof(Vector) / sizeof(float);
    volatile float before[3] = {1, 2, 3};
    const float padding[WIDTH] = {(float)index, 9};
    volatile float after[3] = {4, 5, 6};
    float *row = rows + threadIdx.x * WIDTH;
    copy<Vector>(row, threadIdx.x < used ? rows + 8 : padding);
    row[0] += before[index] + after[index];
}

int main()
{
    float *rows;
    cudaMallocManaged(&rows, 12 * sizeof(float));
    rows[8] = 10, rows[9] = 20;
    pad<int4><<<1, 2>>>(rows, 1, 1);
    cudaDeviceSynchronize();
    printf("%g %g %g %g\n", rows[0], rows[1], rows[4], rows[5]);
    pad<int2><<<1, 2>>>(rows, 1, 2);
    cudaDeviceSynchronize();
    printf("%g %g %g %g\n", rows[0], rows[1], rows[2], rows[3]);
    return cudaGetLastError();
}

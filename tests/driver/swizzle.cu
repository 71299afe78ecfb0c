// Blocks that share columns run in another order. Each must still run once, in a grid of any shape.
// env: HEDDLE_SPECIALIZE=always
#include <cstdio>

constexpr int SIDE = 8;

__global__ void weigh_columns(const unsigned *terms, int count, int width, unsigned *out)
{
    int x = blockIdx.x * SIDE + threadIdx.x,
        y = (blockIdx.z * gridDim.y + blockIdx.y) * SIDE + threadIdx.y;
    unsigned sum = 0;
    for (int k = 0; k < count; k++)
        sum += terms[k * width + x] * (y + 1);
    out[y * width + x] += sum;
}

static int count_wrong(dim3 grid, unsigned count = 5)
{
    unsigned width = grid.x * SIDE, height = grid.y * grid.z * SIDE, wrong = 0, *terms, *out;
    cudaMallocManaged(&terms, sizeof(int) * width * count);
    cudaMallocManaged(&out, sizeof(int) * width * height);
    for (unsigned i = 0; i < width * count; i++)
        terms[i] = i % width + 1;
    cudaMemset(out, 0, sizeof(int) * width * height);
    weigh_columns<<<grid, dim3(SIDE, SIDE)>>>(terms, count, width, out);
    cudaDeviceSynchronize();
    for (unsigned i = 0; i < width * height; i++)
        wrong += out[i] != count * (i % width + 1) * (i / width + 1);
    cudaFree(terms);
    cudaFree(out);
    return wrong;
}

int main(int argc, char **)
{
    // With an argument, the first launch lasts until specialised code takes over from generic code.
    int wrong = argc > 1 ? count_wrong({256, 64}, 4000) : 0;
    for (unsigned columns : {1, 3, 8, 37})
        for (unsigned rows : {1, 7, 8, 9, 21})
            wrong += count_wrong({columns, rows, 1}) + count_wrong({columns, rows, 3});
    printf("%d wrong\n", wrong);
}
